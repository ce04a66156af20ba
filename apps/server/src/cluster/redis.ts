import { RedisDriver } from "@colyseus/redis-driver";
import { RedisPresence } from "@colyseus/redis-presence";
import type { Logger } from "@nearfield/runtime";
import { InputError, TemporaryError } from "@nearfield/world";
import { Redis } from "ioredis";
import { examineDurability } from "./durability.ts";
import { Registry } from "./registry.ts";
import { SCRIPTS } from "./scripts.ts";

const PING_MS = 1000;

/** Nothing is queued or sent again behind the caller's back: a command that cannot be answered fails. */
const OPTIONS = {
  lazyConnect: true,
  enableOfflineQueue: false,
  autoResendUnfulfilledCommands: false,
  autoResubscribe: false,
  maxRetriesPerRequest: 0,
  connectTimeout: 1000,
  socketTimeout: 2000,
  retryStrategy: () => 100,
  scripts: SCRIPTS,
};

/** Redis's own word that the URL's user, password or database is wrong. Anything else may pass. */
const LASTING_REPLY = /^(WRONGPASS|NOAUTH|NOPERM|ERR (AUTH|DB index))/;

export function redisFault(cause: Error, host?: string): InputError {
  if (cause instanceof InputError) return cause;
  const message = `Cannot use Redis${host ? ` at ${host}` : ""}: ${cause.message}`;
  return LASTING_REPLY.test(cause.message) ? new InputError(message) : new TemporaryError(message);
}

const ignore = (): void => {};

/** An outage is an ordinary event here. The heartbeat reports it, once. */
class SteadyPresence extends RedisPresence {
  /** A subscriber sends nothing of itself, and so would never notice a connection that died unannounced. */
  readonly #pings = setInterval(() => this.sub.ping().catch(ignore), PING_MS).unref();

  connect(): Promise<unknown> {
    const connections = [this.pub, this.sub];
    for (const connection of connections) connection.removeAllListeners("error").on("error", ignore);
    return Promise.all(connections.map((connection) => connection.connect()));
  }

  /** The topic is kept, and is subscribed to whenever the connection is made. */
  override subscribe(...args: Parameters<RedisPresence["subscribe"]>): Promise<this> {
    return super.subscribe(...args).catch(() => this);
  }

  override publish(topic: string, data: unknown): Promise<void> {
    return super.publish(topic, data).catch(ignore);
  }

  override shutdown(): void {
    clearInterval(this.#pings);
    this.pub.disconnect();
    this.sub.disconnect();
  }
}

export interface RedisAccess {
  readonly registry: Registry;
  readonly presence: RedisPresence;
  /** Lists each room with its load. It is not the matchmaker's, which would wait for Redis at every join. */
  readonly driver: RedisDriver;
  close(): void;
}

/** No message quotes the URL, which may hold a password. */
export async function connectRedis(url: string, self: string, log: Logger): Promise<RedisAccess> {
  const parsed = URL.parse(url);
  if (!parsed?.hostname || !/^rediss?:$/.test(parsed.protocol) || !/^\/?\d*$/.test(parsed.pathname)) {
    throw new InputError("--redis: expected redis://[USER:PASSWORD@]HOST[:PORT][/DB], or rediss:// for TLS.");
  }
  const redis = new Redis(url, OPTIONS);
  let cause: Error | undefined;
  redis.on("error", (error) => {
    cause ??= error;
  });
  // On connections of its own, so that no heartbeat waits behind the rooms' frames.
  const presence = new SteadyPresence(redis.duplicate());
  const close = (): void => {
    redis.disconnect();
    presence.shutdown();
  };
  const [first, second] = await Promise.allSettled([redis.connect(), presence.connect()]);
  cause ??= [first, second].find((result) => result.status === "rejected")?.reason;
  try {
    if (cause) throw cause;
    const { complaint, unknown } = await examineDurability(redis);
    if (complaint) throw new InputError(`Cannot use Redis at ${parsed.host}: ${complaint}`);
    if (unknown.length > 0) log.warn({ settings: unknown }, "Redis does not show these settings; check them yourself");
  } catch (error) {
    close();
    throw redisFault(error as Error, parsed.host);
  }
  // Ending a running world for this would lose more than Redis can.
  redis.on("ready", async () => {
    const reason = (await examineDurability(redis).catch(ignore))?.complaint;
    if (reason) log.error({ reason }, "Redis has come back with unsafe settings");
  });
  return { registry: new Registry(redis, self), presence, driver: new RedisDriver(redis), close };
}
