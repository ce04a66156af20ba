/** Turns what a client holds into the parts of a scene. */
import { classNameOf, type Flight, type Game, isHeld, isShielded, kindOf, nextTickAt } from "@nearfield/rules";
import type { Fights } from "./fights.ts";
import type { Pickups } from "./pickups.ts";
import type { SceneAvatar, SceneItem, SceneProjectile } from "./scene.ts";
import { isSeen, type Sighting } from "./sighting.ts";

export function pictureAvatars(
  game: Game,
  sightings: Iterable<Sighting>,
  party: number,
  matchMs: number,
): SceneAvatar[] {
  const tick = nextTickAt(game, matchMs);
  const avatars: SceneAvatar[] = [];
  const at = { x: 0.5, y: 0.5 };
  for (const sighting of sightings) {
    if (!isSeen(sighting)) continue;
    const { profile, vitals, track } = sighting;
    sighting.shownAt(track, matchMs, game.tickMs, at);
    avatars.push(
      Object.assign(
        {
          id: sighting.id,
          name: profile.name,
          team: profile.team,
          className: classNameOf(game, profile),
          bot: profile.bot,
          friend: party !== 0 && profile.party === party && !sighting.own,
          x: at.x,
          y: at.y,
          facing: sighting.facingAt(track, tick, at),
          moving: track.intentAt(tick).kind !== "stop",
          alive: sighting.alive,
          shielded: isShielded(game, vitals, tick),
          marginTiles: sighting.marginTiles,
        },
        sighting.state,
      ),
    );
  }
  return avatars;
}

export function pictureItems(game: Game, pickups: Pickups, ownTeam: number | undefined, tick: number): SceneItem[] {
  const items: SceneItem[] = [];
  for (const [id, { spot, state, takenGeneration }] of pickups.items) {
    const taken = takenGeneration === state.generation;
    if (!isHeld(kindOf(game, spot)) && (taken || !state.present)) continue;
    items.push({
      id,
      kind: spot.kind,
      x: spot.x,
      y: spot.y,
      team: taken ? ownTeam : state.team,
      leased: pickups.isLeased(id, tick),
      pending: !taken && pickups.pending.has(id),
    });
  }
  return items;
}

/** Flies a projectile on to `ticks`. It ends where it seems to hit; the damage is for its judge to say. */
function stillFlies(flight: Flight, avatars: readonly SceneAvatar[], ticks: number): boolean {
  while (flight.tick < ticks) {
    if (flight.spent) return false;
    let target: SceneAvatar | undefined;
    for (const avatar of avatars) {
      if (!avatar.alive || !flight.threatens(avatar.id, avatar.team)) continue;
      if (avatar.id === flight.attack.target) target = avatar;
      if (!avatar.shielded && flight.touches(avatar)) return false;
    }
    flight.advance(target);
  }
  return true;
}

export function pictureProjectiles(fights: Fights, avatars: readonly SceneAvatar[], ticks: number): SceneProjectile[] {
  const projectiles: SceneProjectile[] = [];
  for (const [key, flight] of fights.flights) {
    if (!stillFlies(flight, avatars, ticks)) {
      fights.flights.delete(key);
      continue;
    }
    const behind = Math.min(1, flight.tick - ticks);
    projectiles.push({
      key,
      weapon: flight.weapon.name,
      team: flight.attack.team,
      x: flight.x + (flight.fromX - flight.x) * behind,
      y: flight.y + (flight.fromY - flight.y) * behind,
      facing: Math.atan2(flight.dirY, flight.dirX),
    });
  }
  return projectiles;
}
