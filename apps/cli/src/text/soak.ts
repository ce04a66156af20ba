import { type Figure, TREND_SECONDS } from "@nearfield/load/flatness";
import type { SoakReport } from "@nearfield/load/soak";
import Table from "cli-table3";

const LABELS: Record<Figure, string> = {
  heapBytes: "heap, MB",
  residentBytes: "resident, MB",
  timers: "timers",
  sockets: "sockets",
  descriptors: "descriptors",
};

export function describeSoak({ ok, faults, seconds, matches, visits, findings }: SoakReport): string {
  const table = new Table({
    head: ["Process", "Figure", "Before", "2nd third", "Last third", "Rise", "After", "Verdict"],
    colAligns: ["left", "left", "right", "right", "right", "right", "right"],
    style: { head: [], border: [], compact: true },
  });
  for (const { process, figure, before, middle, late, rise, after, verdict } of findings) {
    const format = (value: number | null): string => {
      if (value === null) return "–";
      return figure.endsWith("Bytes") ? (value / 2 ** 20).toFixed(1) : `${value}`;
    };
    table.push([process, LABELS[figure], ...[before, middle, late, rise, after].map(format), verdict]);
  }
  const made = Object.entries(visits).map(([ending, { webrtc, websocket }]) => `${ending} ${webrtc} + ${websocket}`);
  return [
    table.toString(),
    `${seconds} s and ${matches} matches. Visits over WebRTC + WebSocket: ${made.join(", ")}.`,
    ...(seconds < TREND_SECONDS
      ? [`A run under ${TREND_SECONDS} s judges only what is left over, and not memory.`]
      : []),
    ok ? "Passed." : "Failed:",
    ...faults.map((fault) => `  ${fault}`),
  ].join("\n");
}
