import { type ClientCore, isSeen } from "@nearfield/client-core";
import {
  authorityOf,
  distance,
  inView,
  STRIKES_TO_DISTRUST,
  VIEW_MARGIN_TILES,
  VIEW_WIDTH_TILES,
} from "@nearfield/rules";
import type { OwnedAvatar } from "../observer/truth.ts";
import type { Stage } from "../stage.ts";
import type { Invariant } from "./invariant.ts";

/** Engines may differ in a last bit. */
const TOLERANCE_TILES = 0.01;

type Fault = readonly [about: string, message: string];

function differs(held: object, truth: object): boolean {
  return Object.entries(truth).some(([key, value]) => String(Reflect.get(held, key)) !== String(value));
}

/** With a margin narrower than a view, a proxy does not hold all that its players could see. */
function seesAll({ game }: Stage): boolean {
  return game.settings.marginTiles >= VIEW_WIDTH_TILES / 2;
}

function* avatarFaults(
  stage: Stage,
  client: ClientCore,
  self: OwnedAvatar,
  owned: ReadonlyMap<number, OwnedAvatar>,
): Generator<Fault> {
  const tick = Math.floor(stage.matchMs / stage.game.tickMs);
  const focus = self.track.positionAt(tick);
  for (const body of owned.values()) {
    const owed = body === self || (seesAll(stage) && inView(focus, body, 0));
    if (owed && !isSeen(client.sightings.get(body.id))) yield [`avatar ${body.id}`, "is missing"];
  }
  for (const sighting of client.sightings.values()) {
    if (!isSeen(sighting)) continue;
    const about = `avatar ${sighting.id}`;
    const body = owned.get(sighting.id);
    if (!body || !inView(focus, body, VIEW_MARGIN_TILES + TOLERANCE_TILES)) {
      yield [about, "is shown but is not there"];
      continue;
    }
    const offTiles = distance(sighting.track.positionAt(tick), body.track.positionAt(tick));
    if (offTiles > TOLERANCE_TILES) yield [about, `is ${offTiles.toFixed(3)} tiles from its place`];
    else if (differs(sighting.vitals, body.vitals)) yield [about, "has stale vitals"];
  }
}

function* itemFaults(stage: Stage, client: ClientCore, self: OwnedAvatar): Generator<Fault> {
  const { game, servers } = stage;
  for (const [item, spot] of game.items.entries()) {
    if (!inView(self, spot, 0)) continue;
    const held = client.player.pickups.items.get(item)?.state;
    const truth = servers.map(({ core }) => core.items.get(item)).find(Boolean)?.state;
    if (held ? truth && differs(held, truth) : seesAll(stage)) yield [`item ${item}`, held ? "is stale" : "is missing"];
  }
}

function* matchFaults({ game, match }: Stage, client: ClientCore, nowMs: number): Generator<Fault> {
  const { authority, standings, players } = match.core;
  const distrusted = (players.get(client.player.avatar)?.strikes.length ?? 0) >= STRIKES_TO_DISTRUST;
  if (differs(client.authority, distrusted ? authorityOf(game, "server") : authority.authority))
    yield ["the authority table", "is stale"];
  if (differs(client.standings?.flags ?? [], standings.flags)) yield ["the list of flags", "is stale"];
  if (client.scene(nowMs)?.self?.score !== players.get(client.player.avatar)?.score) yield ["the score", "is stale"];
}

/** Once the network has healed and all stand still, every player is connected and sees what the owners hold. */
export const viewsConverge: Invariant = (stage, { suspect }) => ({
  check({ owned, atRest }) {
    if (!atRest) return;
    for (const [index, { host, gone }] of stage.actors.entries()) {
      if (gone) continue;
      const { client } = host.core;
      const self = owned.get(client.player.avatar);
      if (!client.playing || !self) {
        suspect(`client ${index}`, "is not playing");
        continue;
      }
      const faults = [
        ...avatarFaults(stage, client, self, owned),
        ...itemFaults(stage, client, self),
        ...matchFaults(stage, client, host.nowMs),
      ];
      for (const [about, message] of faults) suspect(`in the view of avatar ${self.id}, ${about}`, message);
    }
  },
});
