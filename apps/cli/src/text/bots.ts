import { REFUSED_AS_BUSY } from "@nearfield/client";
import type { BotReport } from "@nearfield/load/bot-run";
import { cleanText } from "@nearfield/rules";

const BUSY_SHARE = 0.7;
const TEXT_LIMIT = 2400;
const ENDINGS = { time: "", signal: " It was interrupted.", "new run": " The world then began a new run." };
const AT_A_LIMIT =
  "A limit turned bots away. Add this machine's address to --unlimited on the server and each proxy, and see the proxies' --max-players.";
const OUT_OF_CPU = "A proxy or a server had no CPU for more players. Its log says which.";

function whole(value: number | null | undefined, unit: string): string {
  return value === null || value === undefined ? "not measured" : `${Math.round(value)} ${unit}`;
}

export function describeBots(report: BotReport): string {
  const { metrics, bytesPerBotSecond: bytes, cpuShare } = report;
  const range = ({ mean, max }: BotReport["joinMs"]): string =>
    `mean ${whole(mean, "ms")}, at most ${whole(max, "ms")}`;
  const rows = [
    ["Proxies", report.proxies.map(({ name, bots }) => `${name}: ${bots}`).join(", ") || "none"],
    ["Joining", range(report.joinMs)],
    ["Round trip", range(report.roundTripMs)],
    ["Turn delay", `mean ${whole(metrics.turnDelayMeanMs, "ms")}, p99 ${whole(metrics.turnDelayP99Ms, "ms")}`],
    ["Corrections", whole(metrics.correctionsPerMinute, "per bot and minute")],
    ["Payload per bot", `${whole(bytes?.down, "B/s")} down, ${whole(bytes?.up, "B/s")} up`],
    ["Rejoins", `${report.rejoins}`],
    ["This process", `${whole(cpuShare && 100 * cpuShare, "% of a core")}, stalls: ${range(report.stallMs)}`],
    ...Object.entries(report.failures).map(([cause, count]) => [`Failed ${count} ×`, cause]),
  ];
  return [
    `${report.playing} of ${report.bots} bots were playing after ${whole(report.seconds, "s")}.${ENDINGS[report.endedBy]}`,
    // Names and causes come from the world, and must not steer the terminal.
    ...rows.map(([label = "", text = ""]) => `  ${label.padEnd(17)}${cleanText(text, TEXT_LIMIT)}`),
    ...((cpuShare ?? 0) > BUSY_SHARE ? ["This process was busy, so the delays are partly its own. Run several."] : []),
    ...(!report.ok && Object.keys(report.failures).some((cause) => /\b(429|503)$/.test(cause)) ? [AT_A_LIMIT] : []),
    ...(!report.ok && REFUSED_AS_BUSY in report.failures ? [OUT_OF_CPU] : []),
  ].join("\n");
}
