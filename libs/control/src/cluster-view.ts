/** Which server holds which room, and how busy each is. A world without Redis is a cluster of one. */
import type { Work } from "@nearfield/runtime";

export interface RoomView {
  /** `match-0`, or `server-N` for a region server. */
  readonly name: string;
  /** Rises whenever the room changes hands. */
  readonly fence: number;
  /** The share of the last seconds spent in its core, from 0 to 1. */
  readonly busy: number;
  readonly proxies: number;
  /** Absent until its holder has been heard. */
  readonly work?: Work | undefined;
  /** Those with an avatar or a subscriber. `subscribers` are proxies' ids. */
  readonly regions: readonly {
    readonly region: number;
    readonly avatars: number;
    readonly subscribers: readonly number[];
  }[];
}

export interface ServerView {
  readonly id: string;
  /** Absent without Redis. */
  readonly url?: string | undefined;
  /** The share of the last seconds in which its event loop was at work, from 0 to 1. */
  readonly busy: number;
  /** It has handed its rooms over and stopped, moments ago. */
  readonly leaving: boolean;
  readonly rooms: readonly RoomView[];
}

export interface ClusterView {
  /** The `id` in `world.json`. */
  readonly world: string;
  readonly map: string;
  /** The server that answers. */
  readonly self: string;
  /** While it is away, the rest is as last heard. */
  readonly redis: "none" | "connected" | "away";
  readonly servers: readonly ServerView[];
}
