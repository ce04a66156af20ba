import type { Named, Scene } from "@nearfield/client-core";
import type { Standings } from "@nearfield/protocol";
import type { ItemSpot } from "@nearfield/rules";
import { distance, type Point } from "@nearfield/world";
import { pin } from "../art/signs.ts";
import { FRIEND_COLOUR } from "../render/avatars.ts";
import type { Beacon } from "../render/guides.ts";
import { titleOf } from "../skins/plain/plain-skin.ts";

/** Where the player may want to go: the team's pings, friends, and the nearest flag still to take. */
export function beaconsOf(
  scene: Scene,
  flags: readonly ItemSpot[],
  holders: Standings["flags"],
  marks: readonly (Point & { readonly from: Named })[],
): Beacon[] {
  const beacons: Beacon[] = marks.map(({ x, y, from }) => ({
    x,
    y,
    colour: "#ffffff",
    caption: from.name,
    picture: pin(from.team),
  }));
  const self = scene.self?.avatar;
  if (!self?.alive) return beacons;
  for (const { id, friend, x, y, name } of scene.avatars) {
    if (friend && id !== self.id) beacons.push({ x, y, colour: FRIEND_COLOUR, caption: name });
  }
  const [flag] = flags
    .filter((_, index) => index < holders.length && holders[index] !== self.team)
    .sort((a, b) => distance(a, self) - distance(b, self));
  if (flag) beacons.push({ x: flag.x, y: flag.y, colour: "#ffd04a", caption: titleOf(flag.kind) });
  return beacons;
}
