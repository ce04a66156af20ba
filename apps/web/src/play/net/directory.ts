/** What the world says of itself, and which of its proxies is nearest. */
import type { ListedProxy, WorldListing } from "@nearfield/driver/world-listing";

const DIRECTORY_TIMEOUT_MS = 15_000;
/** How long after the first answer the others may take. Any later, and they are not the nearest. */
const STRAGGLER_MS = 120;

export async function fetchDirectory(): Promise<WorldListing> {
  const response = await fetch("/world.json", { cache: "no-cache", signal: AbortSignal.timeout(DIRECTORY_TIMEOUT_MS) });
  if (!response.ok) throw new Error(`The world answered ${response.status}.`);
  return response.json();
}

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
