/** What the world says of itself, and which of its proxies is nearest. */
import type { GameSpec } from "@nearfield/rules";

export interface ProxyEntry {
  readonly id: number;
  readonly name: string;
  readonly url: string;
}

export interface Directory {
  /** Changes when the world is started again. */
  readonly id?: string;
  readonly spec: GameSpec;
  readonly proxies: readonly ProxyEntry[];
}

const DIRECTORY_TIMEOUT_MS = 15_000;
const PING_TIMEOUT_MS = 2000;
/** How long after the first answer the others may take. Any later, and they are not the nearest. */
const STRAGGLER_MS = 120;

export async function fetchDirectory(): Promise<Directory> {
  const response = await fetch("/world.json", { cache: "no-cache", signal: AbortSignal.timeout(DIRECTORY_TIMEOUT_MS) });
  if (!response.ok) throw new Error(`The world answered ${response.status}.`);
  return response.json();
}

/** A client core can follow neither other settings nor a match clock that has started over. */
export function isSameWorld(a: Directory, b: Directory): boolean {
  return a.id === b.id && JSON.stringify(a.spec) === JSON.stringify(b.spec);
}

/** The better of two round trips, since the first also pays for the connection. */
async function ping(proxy: ProxyEntry): Promise<number> {
  const signal = AbortSignal.timeout(PING_TIMEOUT_MS);
  let bestMs = Number.POSITIVE_INFINITY;
  for (let trip = 0; trip < 2; trip++) {
    const startMs = performance.now();
    const response = await fetch(`${proxy.url}/ping`, { cache: "no-store", signal });
    if (!response.ok) throw new Error(`${proxy.name} answered ${response.status}.`);
    bestMs = Math.min(bestMs, performance.now() - startMs);
  }
  return bestMs;
}

/** The proxies that answered promptly, nearest first. Empty when none answers. */
export async function rankProxies(
  proxies: readonly ProxyEntry[],
  measure: (proxy: ProxyEntry) => Promise<number> = ping,
): Promise<ProxyEntry[]> {
  const answers: { proxy: ProxyEntry; pingMs: number }[] = [];
  const pings = proxies.map(async (proxy) => answers.push({ proxy, pingMs: await measure(proxy) }));
  const stragglers = Promise.any(pings).then(() => new Promise((resolve) => setTimeout(resolve, STRAGGLER_MS)));
  await Promise.race([Promise.allSettled(pings), stragglers.catch(() => undefined)]);
  return answers.toSorted((a, b) => a.pingMs - b.pingMs).map(({ proxy }) => proxy);
}
