import { createHash } from "node:crypto";
import type { z } from "zod";
import { BanFile, type BanList } from "../ban-list.ts";
import { type Keyring, Ledger } from "../keyring.ts";
import { mergeBans, mergeLedgers } from "./merge.ts";
import type { Registry } from "./registry.ts";

interface Shared<Value> {
  readonly name: string;
  readonly schema: z.ZodType<Value>;
  merge(ours: Value, theirs: Value): Value;
  read(): Value;
  readonly keeper: { absorb(other: Value, merge: (ours: Value, theirs: Value) => Value): Promise<void> };
}

/** Two servers may overwrite each other in Redis. Each still has its own file, and so merges again next time. */
async function share<Value>(registry: Registry, { name, schema, merge, read, keeper }: Shared<Value>): Promise<void> {
  const textOf = (value: Value): string => JSON.stringify(merge(value, value));
  const ours = textOf(read());
  // While Redis is away there is nothing to learn.
  const stored = await registry.readShared(name, createHash("sha1").update(ours).digest("hex")).catch(() => null);
  if (stored === null) return;
  if (stored !== "") {
    const theirs = schema.parse(JSON.parse(stored));
    if (textOf(merge(read(), theirs)) !== ours) await keeper.absorb(theirs, merge);
  }
  if (textOf(read()) !== stored) await registry.writeShared(name, textOf(read())).catch(() => {});
}

/** Brings this server's tokens and bans, and the copy in Redis, up to each other. The signing key never goes there. */
export async function shareState(registry: Registry, keyring: Keyring, bans: BanList): Promise<void> {
  await share(registry, {
    name: `${keyring.fingerprint}:tokens`,
    schema: Ledger,
    merge: mergeLedgers,
    read: () => keyring.ledger,
    keeper: keyring,
  });
  await share(registry, {
    name: `${keyring.fingerprint}:bans`,
    schema: BanFile,
    merge: mergeBans,
    read: () => bans.file,
    keeper: bans,
  });
}
