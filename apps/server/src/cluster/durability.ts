/** The settings without which Redis can forget a write that it has confirmed, and a match lose or double a result. */
import type { Redis } from "ioredis";

const REQUIRED = {
  appendonly: "yes",
  appendfsync: "always",
  "no-appendfsync-on-rewrite": "no",
  "maxmemory-policy": "noeviction",
};
type Setting = keyof typeof REQUIRED;
const SETTINGS = Object.keys(REQUIRED) as Setting[];

export interface Durability {
  /** Names each wrong setting and its right value. Nothing if none is wrong. */
  readonly complaint: string | undefined;
  /** Those that this Redis would not show. */
  readonly unknown: readonly Setting[];
}

/** A hosted Redis may forbid `CONFIG`, so all that `INFO` tells is taken from there. */
export async function examineDurability(redis: Redis): Promise<Durability> {
  const info = await redis.info();
  const field = (name: string): string | undefined => new RegExp(`^${name}:(\\S+)`, "m").exec(info)?.[1];
  const configured = async (name: Setting): Promise<string | undefined> => {
    const pair = await redis.config("GET", name).catch((error: Error) => {
      if (error.name !== "ReplyError") throw error;
      return [];
    });
    return (pair as string[])[1];
  };
  const found: Record<Setting, string | undefined> = {
    appendonly: { 0: "no", 1: "yes" }[field("aof_enabled") ?? ""],
    appendfsync: await configured("appendfsync"),
    "no-appendfsync-on-rewrite": await configured("no-appendfsync-on-rewrite"),
    "maxmemory-policy": field("maxmemory_policy"),
  };
  const wrong = SETTINGS.filter((name) => found[name] !== undefined && found[name] !== REQUIRED[name]);
  const quote = (values: typeof found): string => wrong.map((name) => `"${name} ${values[name]}"`).join(", ");
  return {
    complaint:
      wrong.length === 0
        ? undefined
        : `with ${quote(found)} it can lose or double results. Set ${quote(REQUIRED)} in its configuration.`,
    unknown: SETTINGS.filter((name) => found[name] === undefined),
  };
}
