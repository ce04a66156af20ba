/** Kills servers and proxies under a crowd of treasure hunters, and reports what the hunters went through. */
import { setTimeout as sleep } from "node:timers/promises";
import waitFor from "p-wait-for";
import { type Benchmark, type BenchOptions, type Row, rowAlone } from "../benchmark.ts";
import { checkDataChannelPackage } from "../load/data-channel-package.ts";
import { shown } from "../markdown.ts";
import { LOOPBACK, type Rig, withRig } from "../rig/rig.ts";
import { starvation } from "../rig/starvation.ts";
import { Usage } from "../rig/usage.ts";
import { type Deployment, deploy, type Member } from "./deployment.ts";
import type { KillOrder } from "./failover-audit.ts";
import type { Audit } from "./ledger.ts";
import { MATCH_ROOM, type Outage } from "./outage.ts";

const PLAYERS = 40;
const REPEATS = 2;
const SIGNALS = ["SIGKILL", "SIGSTOP"] as const;
const SERVER_LIMIT_MS = 3000;
const PROXY_LIMIT_MS = 2000;
const PROXY_ROUND_TRIPS = 4;
/** A stopped process is woken in the midst of play, and has this long to do harm before the audit. */
const AWAKE_MS = 500;
const EVEN_WITHIN_MS = 15_000;
const REGION_ROOMS = 4;
const FIELD = { width: 128, height: 64 };

interface Kill extends Outage, Audit {
  readonly victim: "proxy" | "server" | "server with the match room";
  readonly signal: KillOrder["signal"];
  readonly starved: readonly string[];
}

interface Holding {
  readonly server: Member;
  readonly rooms: readonly string[];
}

/** Treasure on every second tile, so that each player has a pickup under way several times a second. */
function treasureField(): string {
  const tileAt = (x: number, y: number): string => {
    if (x % 12 === 9 && y % 12 === 8) return "S";
    return (x + y) % 2 === 0 ? "$" : ".";
  };
  const row = (y: number): string => Array.from({ length: FIELD.width }, (_, x) => tileAt(x, y)).join("");
  return ["format: 1", "rules: treasure", "map", ...Array.from({ length: FIELD.height }, (_, y) => row(y))].join("\n");
}

function startCluster(rig: Rig, players: number): Promise<Deployment> {
  const common = ["--port", "0", "--admin-port", "0", "--log-level", "error"];
  const match = [
    "--map",
    rig.write("field.map", treasureField()),
    "--servers",
    `${REGION_ROOMS}`,
    "--match-seconds",
    "86400",
  ];
  const server = { machine: LOOPBACK, flags: [...common, ...match, "--max-players", `${players}`] };
  const proxy = {
    machine: LOOPBACK,
    flags: [...common, "--host", LOOPBACK.address, "--max-players", `${2 * players}`],
  };
  return deploy(rig, { redis: LOOPBACK, servers: [server, server], proxies: [proxy, proxy], tls: false });
}

/** Once the rooms are shared out evenly again. A busy cluster may settle for less, as long as each has regions. */
async function holdingsOf({ servers }: Deployment): Promise<Holding[]> {
  const evenByMs = performance.now() + EVEN_WITHIN_MS;
  let holdings: Holding[] = [];
  const isShared = async (): Promise<boolean> => {
    holdings = await Promise.all(servers.map(async (server) => ({ server, rooms: await server.rooms() })));
    const least = performance.now() < evenByMs ? REGION_ROOMS / servers.length : 1;
    const allHeld = new Set(holdings.flatMap(({ rooms }) => rooms)).size === REGION_ROOMS + 1;
    return allHeld && holdings.every(({ rooms }) => rooms.filter((room) => room !== MATCH_ROOM).length >= least);
  };
  const timeout = { milliseconds: 3 * EVEN_WITHIN_MS, message: "The servers did not share the rooms" };
  await waitFor(isShared, { interval: 100, timeout });
  return holdings;
}

async function killAll(rig: Rig, { players = PLAYERS, repeats = REPEATS, progress }: BenchOptions): Promise<Row[]> {
  checkDataChannelPackage();
  const { FailoverAudit } = await import("./failover-audit.ts");
  const cluster = await startCluster(rig, players);
  const auditBots = new FailoverAudit();
  rig.onClose(() => auditBots.leave());
  await auditBots.join(cluster.url, players, LOOPBACK.address);
  const kills: Kill[] = [];
  const trial = async (
    victim: Kill["victim"],
    member: Member,
    signal: KillOrder["signal"],
    kill: (order: KillOrder) => Promise<Outage>,
  ): Promise<void> => {
    await auditBots.gather();
    const before = new Usage();
    const outage = await kill({ pid: member.pid, signal });
    const starved = starvation(before, new Usage());
    if (signal === "SIGSTOP") {
      member.signal("SIGCONT");
      await sleep(AWAKE_MS);
    }
    const audit = await auditBots.audit();
    kills.push({ victim, signal, ...outage, ...audit, starved });
    const results = `${outage.claimsInFlight} claims in flight, ${audit.lost} lost and ${audit.doubled} doubled of ${audit.checked}`;
    progress([`failover: ${signal} to a ${victim}: ${shown(outage.ms)} ms, ${results}`, ...audit.faults].join("\n  "));
    await member.restart();
  };
  const signals = Array.from({ length: repeats }, () => SIGNALS).flat();

  // Servers first, while the players are still on both proxies.
  for (const signal of signals) {
    for (const victim of ["server", "server with the match room"] as const) {
      const isVictim = ({ rooms }: Holding): boolean => rooms.includes(MATCH_ROOM) === (victim !== "server");
      const { server, rooms } = (await holdingsOf(cluster)).find(isVictim) as Holding;
      await trial(victim, server, signal, (order) => auditBots.killServer(order, rooms));
    }
  }
  for (const signal of signals) {
    const [proxy = 0] = auditBots.proxies();
    await trial("proxy", cluster.proxies[proxy] as Member, signal, (order) => auditBots.killProxy(order, proxy));
  }
  const proxyLimitMs = PROXY_LIMIT_MS + PROXY_ROUND_TRIPS * auditBots.roundTripMs();
  return [
    timeRow(
      "proxy-failover",
      kills.filter(({ victim }) => victim === "proxy"),
      proxyLimitMs,
    ),
    timeRow(
      "server-failover",
      kills.filter(({ victim }) => victim !== "proxy"),
      SERVER_LIMIT_MS,
    ),
    resultsRow(kills),
  ].map((row) => ({ ...row, players }));
}

function timeRow(name: string, kills: readonly Kill[], limitMs: number): Row {
  const timesMs = kills.map(({ ms }) => ms);
  const met = Math.max(...timesMs) <= limitMs;
  const note = `${kills.length} kills; the worst is ${met ? "within" : "over"} the target of ${shown(limitMs)} ms`;
  const starved = [...new Set(kills.flatMap((kill) => kill.starved))];
  return { ...rowAlone(name, "ms", timesMs, note), limitMs, met, starved, kills };
}

function resultsRow(kills: readonly Kill[]): Row {
  const total = (key: "lost" | "doubled" | "checked" | "claimsInFlight" | "claimsMeanwhile"): number =>
    kills.reduce((sum, kill) => sum + kill[key], 0);
  const [lost, doubled, checked] = [total("lost"), total("doubled"), total("checked")];
  const exposed = `${total("claimsInFlight")} claims in flight at a kill and ${total("claimsMeanwhile")} made during an outage`;
  const note = `${lost} lost and ${doubled} doubled of ${checked} confirmed pickups; ${exposed}`;
  return { ...rowAlone("lost-results", "count", [lost + doubled], note), lost, doubled, checked };
}

export const failover: Benchmark = {
  name: "failover",
  rows: ["proxy-failover", "server-failover", "lost-results"],
  run: (options) => withRig((rig) => killAll(rig, options)),
};
