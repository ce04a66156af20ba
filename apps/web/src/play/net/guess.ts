/** Which proxies are likely to be near, worked out without calling them. */
import type { ProxyDistances } from "@nearfield/control/world-listing";
import { createRandom, hashInts } from "@nearfield/world";

/** Guesses this close go by lot, so that the proxies of one site share its players. */
const TIE_MS = 10;
/** Puts a proxy that has reported no distance after all that have. */
const UNKNOWN_MS = 1e6;

/** The page's own round trips. */
export interface Bearings {
  readonly worldMs: number | undefined;
  /** By proxy id. */
  readonly pingsMs: ReadonlyMap<number, number>;
}

/**
 * Likeliest first. A proxy near the page is as far as the page from every landmark: the world, and each proxy that has
 * been measured. By the triangle inequality, the largest difference is the least that its ping can be.
 */
export function byLikelyPing<Proxy extends { readonly id: number }>(
  proxies: readonly Proxy[],
  distances: readonly ProxyDistances[],
  { worldMs = 0, pingsMs }: Bearings,
  seed: number,
): Proxy[] {
  const reports = new Map(distances.map((report) => [report.proxy, report]));
  const leastPingMs = (id: number): number => {
    const report = reports.get(id);
    if (report?.worldMs === undefined) return UNKNOWN_MS;
    const gapsMs = [...pingsMs].map(([landmark, pingMs]) => {
      const apartMs = report.peersMs[landmark] ?? reports.get(landmark)?.peersMs[id];
      return apartMs === undefined ? 0 : Math.abs(pingMs - apartMs);
    });
    return Math.max(Math.abs(worldMs - report.worldMs), ...gapsMs);
  };
  const guessMs = ({ id }: Proxy): number => leastPingMs(id) + TIE_MS * createRandom(hashInts(seed, id))();
  return proxies.toSorted((a, b) => guessMs(a) - guessMs(b));
}
