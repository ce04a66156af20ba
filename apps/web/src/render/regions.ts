/** The network as it lies on the map: regions, their servers, and the player's lease. */
import type { Scene } from "@nearfield/client-core";
import type { Topology } from "@nearfield/protocol";
import type { Game } from "@nearfield/rules";
import { label, ring, swatch } from "../art/signs.ts";
import type { Stage } from "./stage.ts";

const SERVER_COLOURS = ["#8fd8ff", "#ffc46b", "#f7a8e0", "#fff58a", "#b7a6ff", "#9dffcf"];
export const AUTHORITY_COLOURS = { client: "#8fd8ff", server: "#ffc46b" } as const;
/** A lease this long or longer gets the widest ring. */
const FULL_LEASE_MS = 2000;
const CAPTION_TILES = 4;

export function serverColour(server: number): string {
  return SERVER_COLOURS[server % SERVER_COLOURS.length] as string;
}

export function drawRegions(stage: Stage, game: Game, topology: Topology | undefined): void {
  const { left, top, right, bottom } = stage.camera;
  const size = game.settings.regionTiles;
  const told = new Map(topology?.regions.map((entry) => [entry.region, entry]));
  const serverAt = (x: number, y: number): number => {
    const region = game.regions.at(x, y);
    return told.get(region)?.server ?? game.owners[region] ?? 0;
  };
  const first = (tiles: number): number => Math.max(0, Math.floor(tiles / size) * size);
  for (let y = first(top); y < Math.min(bottom, game.map.height); y += size) {
    for (let x = first(left); x < Math.min(right, game.map.width); x += size) {
      const server = serverAt(x, y);
      const colour = serverColour(server);
      const width = Math.min(size, game.map.width - x);
      const height = Math.min(size, game.map.height - y);
      // Where the server changes, the border is thick: crossing it is a handoff.
      const thickness = (otherX: number, otherY: number): number => {
        const within = otherX >= 0 && otherY >= 0 && otherX < game.map.width && otherY < game.map.height;
        return within && serverAt(otherX, otherY) !== server ? 0.22 : 0.05;
      };
      const east = thickness(x + size, y);
      const south = thickness(x, y + size);
      stage.put(swatch(colour), x, y).scale.set(thickness(x - 1, y), height);
      stage.put(swatch(colour), x, y).scale.set(width, thickness(x, y - 1));
      stage.put(swatch(colour), x + width - east, y).scale.set(east, height);
      stage.put(swatch(colour), x, y + height - south).scale.set(width, south);
      const region = game.regions.at(x, y);
      const text = `region ${region} · server ${server}${told.get(region)?.held === false ? " · not held" : ""}`;
      const [from, to] = [Math.max(x, left), Math.min(x + width, right)];
      if (to - from < CAPTION_TILES) continue;
      const captionX = (from + to) / 2;
      stage.put(label(text, colour, 13), captionX, y + 0.7);
      stage.put(label(text, colour, 13), captionX, y + height - 0.7);
    }
  }
}

export function drawLeases(stage: Stage, { self, items }: Scene): void {
  for (const item of items) if (item.leased) stage.put(ring(AUTHORITY_COLOURS.client, 18, 2.5), item.x, item.y);
  if (!self?.avatar.alive) return;
  const { x, y } = self.avatar;
  const colour = AUTHORITY_COLOURS[self.authority];
  const leased = self.authority === "client";
  const share = leased ? Math.min(1, self.leaseLeftMs / FULL_LEASE_MS) : 0;
  stage.put(ring(colour, 72, 4, leased ? 0 : 10), x, y).scale.set(0.5 + share / 2);
  stage.put(label(leased ? "my authority" : "server's authority", colour, 12), x, y + 0.85);
}
