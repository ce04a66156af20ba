import { VIEW_HEIGHT_TILES, VIEW_WIDTH_TILES } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { Invariant } from "./invariant.ts";

/** An avatar counts as in its region from a tile outside it, and its proxy is a little ahead of its server. */
const SLACK_TILES = 2;
/** A proxy keeps a departed avatar for a while, and one whose player is away can be removed even at rest. */
const KEPT_MS = 5000;
/** It lets a region go about 2 s after the last player, who may have respawned elsewhere even at rest. */
const LINGER_MS = 3000;

/** A regional proxy subscribes only to regions within the margin of its own players, and holds only the avatars in them. */
export const partialState: Invariant = (stage, { suspect }) => {
  const { regions, settings } = stage.game;
  if (settings.topology === "replicated") return {};
  const wide = settings.marginTiles + SLACK_TILES;
  const high = Math.max(0, settings.marginTiles - (VIEW_WIDTH_TILES - VIEW_HEIGHT_TILES) / 2) + SLACK_TILES;
  const needed = new Uint8Array(regions.count);
  const around = ({ x, y }: Point, across: number, down: number): number[] =>
    regions.touching(x - across, y - down, x + across, y + down);
  return {
    check({ owned }) {
      const residents = Map.groupBy(owned.values(), ({ home }) => home);
      for (const [proxy, { core }] of stage.proxies.entries()) {
        needed.fill(0);
        for (const body of residents.get(proxy) ?? []) {
          for (const region of around(body, wide, high)) needed[region] = 1;
        }
        for (const region of core.regions.keys()) {
          if (!needed[region])
            suspect(`proxy ${proxy}, region ${region},`, "is held with no player near it", LINGER_MS);
        }
        for (const avatar of core.avatars.keys()) {
          const body = owned.get(avatar);
          if (body && (body.home === proxy || core.regions.has(body.region))) continue;
          if (body && around(body, SLACK_TILES, SLACK_TILES).some((region) => core.regions.has(region))) continue;
          suspect(
            `proxy ${proxy}, avatar ${avatar},`,
            "is held but in no region that the proxy subscribes to",
            KEPT_MS,
          );
        }
      }
    },
  };
};
