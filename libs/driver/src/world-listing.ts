import type { GameSpec } from "@nearfield/rules";

/** `GET /world.json`. */
export interface WorldListing {
  /** New with each match room, and so with each origin of the match clock. */
  readonly id: string;
  readonly spec: GameSpec;
  /** Those in the match room right now. */
  readonly proxies: readonly { readonly id: number; readonly name: string; readonly url: string }[];
}

export async function fetchListing(worldUrl: string): Promise<WorldListing> {
  const response = await fetch(`${worldUrl}/world.json`, { signal: AbortSignal.timeout(10_000) });
  if (!response.ok) throw new Error(`${worldUrl} answered ${response.status}`);
  return (await response.json()) as WorldListing;
}
