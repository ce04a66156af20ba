/** Which of the proxies in the world's directory is nearest. */
import type { ListedProxy } from "@nearfield/driver/world-listing";

/** How long after the first answer the others may take. Any later, and they are not the nearest. */
const STRAGGLER_MS = 120;

/** The proxies that answered promptly, nearest first. Empty when none answers. */
export async function rankProxies(
  proxies: readonly ListedProxy[],
  measure: (proxy: ListedProxy) => Promise<number>,
  stragglerMs: number = STRAGGLER_MS,
): Promise<ListedProxy[]> {
  const answers: { proxy: ListedProxy; pingMs: number }[] = [];
  const pings = proxies.map(async (proxy) => answers.push({ proxy, pingMs: await measure(proxy) }));
  const stragglers = Promise.any(pings).then(() => new Promise((resolve) => setTimeout(resolve, stragglerMs)));
  await Promise.race([Promise.allSettled(pings), stragglers.catch(() => undefined)]);
  return answers.toSorted((a, b) => a.pingMs - b.pingMs).map(({ proxy }) => proxy);
}
