import type { Presence } from "@colyseus/core";
import type { Logger } from "@nearfield/runtime";
import type { BanList } from "../ban-list.ts";
import type { Keyring } from "../keyring.ts";
import { Member } from "./member.ts";
import { connectRedis } from "./redis.ts";
import type { Host, RoomScheduler } from "./room-scheduler.ts";
import type { Programme } from "./run.ts";
import { shareState } from "./shared-state.ts";

export interface ClusterOptions {
  readonly redisUrl: string;
  /** Where proxies and the other servers reach this one, if not where it listens. */
  readonly publicUrl: string | undefined;
  /** From 0 to 1. */
  readonly busyLimit: number;
}

export interface Cluster {
  readonly presence: Presence;
  member(listeningUrl: string, programme: Programme, host: Host, log: Logger): RoomScheduler;
  share(keyring: Keyring, bans: BanList): Promise<void>;
  close(): void;
}

export async function openCluster(
  { redisUrl, publicUrl, busyLimit }: ClusterOptions,
  self: string,
  log: Logger,
): Promise<Cluster> {
  const redis = await connectRedis(redisUrl, self, log);
  return {
    presence: redis.presence,
    member: (url, programme, host, log) =>
      new Member({ self, url: publicUrl ?? url, busyLimit, programme, redis, host, log }),
    share: (keyring, bans) => shareState(redis.registry, keyring, bans),
    close: redis.close,
  };
}
