import type { ProxyToClient } from "@nearfield/protocol";
import type { Point } from "@nearfield/world";

/** A link keeps one state for each key. An avatar has three; an item, and each fact about the player, has one. */
export const StateKey = {
  profile: (avatar: number): number => avatar * 5,
  vitals: (avatar: number): number => avatar * 5 + 1,
  record: (avatar: number): number => avatar * 5 + 2,
  item: (item: number): number => item * 5 + 3,
  lease: 4,
  score: 9,
  mode: 14,
  standings: 19,
} as const;

/** A client, as the things in its view know it. */
export interface Viewer {
  /** The centre of its view, once it has one. */
  readonly focus: Point | undefined;
  readonly avatars: { readonly size: number };
  /** Its player's avatar, once that is attached here. */
  readonly own: { readonly id: number } | undefined;
  sendEvent(message: ProxyToClient | Uint8Array, gapMs?: number): void;
  sendEffect(bytes: Uint8Array, at: Point, gapMs: number): void;
  sendState(key: number, message: ProxyToClient | Uint8Array, gapMs?: number, at?: Point, brief?: Uint8Array): void;
}
