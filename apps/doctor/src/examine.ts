import { randomUUID } from "node:crypto";
import {
  checkRules,
  describeMissingGame,
  fetchListing,
  fetchTickets,
  type ListedProxy,
  OtherRules,
  OtherVersion,
  type RefusedProxy,
  type RulesReport,
  relayPathOf,
  type TicketedProxy,
  TicketsRefused,
  type WithheldUrl,
} from "@nearfield/control";
import { createGame, installedGames } from "@nearfield/games";
import { type JoinCodeOptions, readJoinCode } from "@nearfield/loaders/join-code";
import type { Game } from "@nearfield/rules";
import { reasonOf } from "@nearfield/runtime";
import { InputError } from "@nearfield/world";
import { Fault, type Problem } from "./fault.ts";
import { spectate } from "./spectate.ts";
import { overWebRtc, overWebSocket } from "./transports.ts";

export interface DoctorOptions extends JoinCodeOptions {
  readonly proxy?: string;
  readonly host: string;
  readonly allPorts?: boolean;
  /** In seconds. */
  readonly timeout: number;
}

interface Failure {
  readonly ok: false;
  readonly problem: Problem;
  readonly message: string;
}

interface Way {
  readonly route: "direct" | "relay";
  readonly transport: keyof typeof TRANSPORTS;
  /** Set for the UDP port of a core after the first. */
  readonly core?: number;
}

type Check = Way & ({ readonly ok: true; readonly roundTripMs: number } | Failure);

interface ProxyReport extends ListedProxy {
  readonly ok: boolean;
  readonly checks: readonly Check[];
}

export interface Report extends Partial<Omit<Failure, "ok">> {
  readonly ok: boolean;
  readonly world: string;
  readonly proxies: readonly ProxyReport[];
}

const TRANSPORTS = { webrtc: overWebRtc, websocket: overWebSocket };

function failureOf(error: unknown): Failure {
  if (!(error instanceof Fault)) throw error;
  return { ok: false, problem: error.problem, message: error.message };
}

function failureAmong(refused: readonly RefusedProxy[], withheld: readonly WithheldUrl[]): Failure | undefined {
  const lines = [
    ...refused.map(({ id, name, message }) => `The world has refused ${name} (proxy ${id}). ${message}`),
    ...withheld.map(({ id, name, message }) => `${name} (proxy ${id}) has no direct route. ${message}`),
  ];
  if (lines.length === 0) return undefined;
  return { ok: false, problem: refused[0]?.reason ?? "url-withheld", message: lines.join("\n") };
}

async function readWorld(
  world: string,
  code: string | undefined,
): Promise<{ game: Game; proxies: readonly TicketedProxy[]; report: RulesReport }> {
  try {
    const { spec } = await fetchListing(world);
    const { rules } = spec.settings;
    if (rules !== undefined && !installedGames().includes(rules))
      throw new Fault("missing-game", describeMissingGame(rules, "the doctor"));
    const game = createGame(spec);
    const report = await checkRules(world, game);
    return { game, report, proxies: (await fetchTickets(world, { secret: randomUUID(), code })).proxies };
  } catch (error) {
    if (error instanceof Fault) throw error;
    if (error instanceof TicketsRefused) {
      if (error.reason === "banned") throw new Fault("banned", error.message);
      throw new Fault("join-code", `${error.message} Give it by --join-code-file or NEARFIELD_JOIN_CODE.`);
    }
    if (error instanceof OtherRules) throw new Fault("other-rules", error.message);
    if (error instanceof OtherVersion) throw new Fault("version", error.message);
    if (error instanceof InputError) {
      throw new Fault("version", `This release cannot read the world's settings (${error.message}). Run the world's.`);
    }
    throw new Fault("world-unreachable", `No Nearfield world answers at ${world} (${reasonOf(error as Error)}).`);
  }
}

/** One check at a time, so that the doctor takes one place at a proxy. */
async function examineProxy(
  world: string,
  game: Game,
  { ticket, ...proxy }: TicketedProxy,
  options: DoctorOptions,
): Promise<ProxyReport> {
  const timeoutMs = options.timeout * 1000;
  const urls = { direct: proxy.url, relay: world + relayPathOf(proxy.id) };
  const checks: Check[] = [];
  let cores = 1;
  const onCores = (count: number): void => {
    cores = count;
  };
  const check = async (way: Way): Promise<void> => {
    const url = urls[way.route];
    if (url === undefined) return;
    const call = { ...way, url, ticket, host: options.host, timeoutMs, onCores };
    const outcome = await TRANSPORTS[way.transport](call, (connection) => spectate(game, connection, timeoutMs)).then(
      (roundTripMs) => ({ ok: true, roundTripMs }) as const,
      failureOf,
    );
    checks.push({ ...way, ...outcome });
  };
  for (const route of ["direct", "relay"] as const) {
    for (const transport of ["webrtc", "websocket"] as const) await check({ route, transport });
  }
  if (options.allPorts)
    for (let core = 1; core < cores; core++) await check({ route: "relay", transport: "webrtc", core });
  return { ...proxy, ok: checks.every(({ ok }) => ok), checks };
}

export async function examine(world: string, options: DoctorOptions): Promise<Report> {
  const code = readJoinCode(options);
  try {
    const { game, proxies: listed, report } = await readWorld(world, code);
    const wanted = options.proxy;
    const isWanted = ({ id, name }: ListedProxy): boolean =>
      wanted === undefined || wanted === name || wanted === `${id}`;
    const [chosen, refused] = [listed.filter(isWanted), report.refused.filter(isWanted)];
    if (chosen.length === 0 && refused.length === 0) {
      const others = listed.map(({ name }) => JSON.stringify(name)).join(", ");
      const which = others ? `no proxy "${wanted}", only ${others}` : "no proxy";
      throw new Fault("not-listed", `The world lists ${which}. See the proxy's log and its /readyz.`);
    }
    const proxies = await Promise.all(chosen.map((proxy) => examineProxy(world, game, proxy, options)));
    const failure = failureAmong(refused, report.withheldUrls.filter(isWanted));
    return { ok: proxies.every(({ ok }) => ok), ...failure, world, proxies };
  } catch (error) {
    return { ...failureOf(error), world, proxies: [] };
  }
}
