/** What the world says of itself, and which of its proxies is nearest. */
import type { GameSpec } from "@nearfield/rules";

export interface ProxyEntry {
  readonly id: number;
  readonly name: string;
  /** None for a proxy that is reached through the world's relay only. */
  readonly url?: string;
}

export interface Directory {
  /** Changes when the world is started again. */
  readonly id?: string;
  readonly spec: GameSpec;
  readonly proxies: readonly ProxyEntry[];
}

const DIRECTORY_TIMEOUT_MS = 15_000;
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

/** The proxies that answered promptly, nearest first. Empty when none answers. */
export async function rankProxies(
  proxies: readonly ProxyEntry[],
  measure: (proxy: ProxyEntry) => Promise<number>,
  stragglerMs: number = STRAGGLER_MS,
): Promise<ProxyEntry[]> {
  const answers: { proxy: ProxyEntry; pingMs: number }[] = [];
  const pings = proxies.map(async (proxy) => answers.push({ proxy, pingMs: await measure(proxy) }));
  const stragglers = Promise.any(pings).then(() => new Promise((resolve) => setTimeout(resolve, stragglerMs)));
  await Promise.race([Promise.allSettled(pings), stragglers.catch(() => undefined)]);
  return answers.toSorted((a, b) => a.pingMs - b.pingMs).map(({ proxy }) => proxy);
}
