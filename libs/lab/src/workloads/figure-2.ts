/** The example of Aggarwal et al., section 2. Regions, proxies and servers are numbered from 1, as in the paper. */
import type { Behaviour } from "@nearfield/bots";
import { type Address, indexOf, roleOf } from "@nearfield/protocol";
import { WALK_TILES_PER_S } from "@nearfield/rules";
import { InputError } from "@nearfield/world";
import { proxySitesOf } from "../links.ts";
import { avatarIn, type Delivery, messagesBetween } from "../observer/wiretap.ts";
import type { Run } from "../run.ts";
import type { Scenario } from "../scenario.ts";
import { drawField } from "./field.ts";
import { DOORS_OPEN_MS, type Script } from "./script.ts";

const REGION_TILES = 16;
const PROXIES = 4;
const ADMISSION_POLL_MS = 50;

/** In the order in which a map lists its start places, row by row, which is the order in which avatars get them. */
const PLAYERS = [
  { name: "g", proxy: 3, x: 3, y: 3 },
  { name: "i", proxy: 4, x: 12, y: 3 },
  { name: "b", proxy: 1, x: 26, y: 3 },
  { name: "h", proxy: 3, x: 40, y: 3 },
  { name: "a", proxy: 1, x: 8, y: 8 },
  { name: "e", proxy: 2, x: 24, y: 22 },
  { name: "c", proxy: 1, x: 37, y: 22 },
  { name: "l", proxy: 4, x: 43, y: 22 },
  { name: "d", proxy: 2, x: 3, y: 26 },
  { name: "f", proxy: 2, x: 8, y: 40 },
  { name: "j", proxy: 4, x: 40, y: 40 },
  { name: "k", proxy: 4, x: 20, y: 44 },
] as const;

const MOVES = [
  { title: "a moves within region 1", player: "a", angle: Math.PI / 2, tiles: 4 },
  { title: "a moves from region 1 to 2", player: "a", angle: 0, tiles: 14 },
  { title: "j moves from region 9 to 8", player: "j", angle: Math.PI, tiles: 14 },
  { title: "a moves from region 1 to 4", player: "a", angle: Math.PI / 2, tiles: 14 },
] as const;

const stand: Behaviour = () => () => Number.POSITIVE_INFINITY;

function nameOf(address: Address): string {
  const role = roleOf(address);
  if (role === "client") return PLAYERS[indexOf(address)]?.name ?? role;
  return role === "match" ? role : `${role === "proxy" ? "P" : "S"}${indexOf(address) + 1}`;
}

/** Each joins once the one before has its avatar, so that all get their own start places. */
function admitInTurn(run: Run): void {
  const { actors, match } = run.stage;
  const next = PLAYERS[actors.length];
  if (!next) return;
  if (match.core.players.size === actors.length) run.join(next.proxy - 1, stand);
  run.at(run.nowMs + ADMISSION_POLL_MS, () => admitInTurn(run));
}

function describe({ from, to, message }: Delivery): string {
  let detail = "";
  if ("delivered" in message && message.delivered.length > 0) {
    detail = `, already at ${message.delivered.map((proxy) => `P${proxy + 1}`).join(" ")}`;
  } else if ("region" in message) detail = `, region ${message.region + 1}`;
  else if ("snapshot" in message) detail = `, region ${message.snapshot.region + 1}`;
  if ("fast" in message) detail += message.fast ? ", fast path" : ", slow path";
  return `${from} -> ${to}: ${message.type}${detail}`;
}

function replay(run: Run, { title, player, angle, tiles }: (typeof MOVES)[number], startMs: number): void {
  const { stage } = run;
  stage.network.onDeliver = (from, to, bytes) => {
    for (const message of messagesBetween(from.address, to.address, bytes)) {
      const about = PLAYERS[(avatarIn(message) ?? 0) - 1]?.name;
      const delivery = { from: nameOf(from.address), to: nameOf(to.address), about, message };
      run.emit?.({ type: "delivery", ...delivery });
      const backbone = [from, to].every(({ address }) => ["proxy", "server"].includes(roleOf(address)));
      const told = message.type === "subscribe" || (about === player && message.type !== "lease");
      if (!run.measuring || !backbone || !told) continue;
      run.notes.push(`${(run.nowMs - startMs).toFixed(0).padStart(7)} ms  ${describe(delivery)}`);
    }
  };
  const steer = (toward: number | undefined): void => {
    const mover = stage.actors[PLAYERS.findIndex(({ name }) => name === player)];
    mover?.host.act(({ client }, nowMs) => client.steer(toward, nowMs));
  };
  run.at(DOORS_OPEN_MS, () => admitInTurn(run));
  run.at(startMs, () => {
    if (stage.actors.filter(({ host }) => host.core.client.playing).length < PLAYERS.length) {
      throw new InputError("warmupSeconds: too short for the players of figure-2 to join on this network");
    }
    run.notes.push(title);
    steer(angle);
  });
  run.at(startMs + (tiles / WALK_TILES_PER_S) * 1000, () => steer(undefined));
}

/** One fresh world for each of the paper's four moves. */
export function figure2Scripts(scenario: Scenario): Script[] {
  if (scenario.players !== PLAYERS.length) throw new InputError(`players: figure-2 has ${PLAYERS.length}`);
  if (proxySitesOf(scenario.network).length !== PROXIES) {
    throw new InputError(`network.proxySites: figure-2 has ${PROXIES} proxies`);
  }
  const side = 3 * REGION_TILES;
  // A map without treasure would be given some, in the players' way.
  const mapText = drawField(side, side, PLAYERS, [{ x: side - 1, y: side - 1 }]);
  const warmupMs = scenario.warmupSeconds * 1000;
  return MOVES.map((move) => ({
    mapName: "figure-2",
    mapText,
    settings: { rules: "treasure", regionTiles: REGION_TILES },
    warmupMs,
    measuredMs: scenario.seconds * 1000,
    direct: (run) => replay(run, move, warmupMs),
  }));
}
