/** The contract between a process's rooms and whatever decides which rooms it holds. */
import type { Directory } from "@nearfield/control";
import type { ClusterView, RoomView } from "@nearfield/control/cluster-view";
import type { FencedLog } from "./fenced-log.ts";
import type { Opening, Run } from "./run.ts";

export interface Holding {
  readonly run: Run;
  readonly room: string;
  readonly fence: number;
  /** Without one, the room lives in memory only. */
  readonly fencedLog?: FencedLog | undefined;
}

export type RoomLoad = Pick<RoomView, "busy" | "proxies" | "regions" | "work">;

export interface Load {
  /** The process's event loop, from 0 to 1. */
  readonly busy: number;
  readonly rooms: ReadonlyMap<string, RoomLoad>;
}

export interface Host {
  /** Rejects if the core cannot read what was saved. */
  open(holding: Holding): Promise<void>;
  /** The core does nothing more once this returns. */
  close(room: string, reason: string): void;
  /** Called whenever either may have changed. */
  follow(run: Run, directory: Directory): void;
  readonly load: Load;
}

export interface RoomScheduler {
  /** Resolves once the world has a match room. */
  start(): Promise<void>;
  /** Rejects if this process can no longer be part of the world. */
  readonly failed: Promise<never>;
  /** Ends `run` for the next one. It may fail silently, and may be asked again. */
  succeed(run: Run, opening: Opening): void;
  view(): Pick<ClusterView, "redis" | "servers">;
  /** Closes every room, and hands it over if there is anyone to take it. */
  leave(): Promise<void>;
}
