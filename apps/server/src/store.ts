/** One value that outlives the process, in a file of the state folder, or that does not, in memory. */
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { systemFault } from "@nearfield/runtime";
import { InputError } from "@nearfield/world";
import { lock } from "proper-lockfile";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";

const FORMAT = 1;
const Envelope = z.looseObject({ format: z.literal(FORMAT) });
/** Long enough in all to outlast the lock of a process that died, which goes stale after 10 s. */
const LOCK_TRIES = 300;
const LOCK_GAP_MS = 50;

export interface Store<Value> {
  read(): Promise<Value>;
  /** No other update, from any process, comes between the reading and the writing. */
  update(change: (value: Value) => Value): Promise<Value>;
  /** Merges in what another server has stored. If that cannot be written, it still holds for this process. */
  absorb(other: Value, merge: (ours: Value, theirs: Value) => Value): Promise<Value>;
}

export interface StoreOptions<Value> {
  /** Without one, nothing is written to disk. */
  readonly folder: string | undefined;
  readonly name: string;
  readonly schema: z.ZodType<Value>;
  /** Asked only where nothing is stored yet. A damaged file is an error, and is never replaced. */
  first(): Promise<Value> | Value;
  /** No file is made until the first update. */
  readonly optional?: boolean;
}

export async function openStore<Value extends object>(options: StoreOptions<Value>): Promise<Store<Value>> {
  const { folder, name, schema, first, optional } = options;
  if (folder === undefined) return inMemory(await first());

  const path = join(folder, name);
  const explain = (error: NodeJS.ErrnoException): never => {
    throw error.code === undefined ? error : systemFault(error, `Cannot use ${path}: ${error.message}`);
  };
  const stored = async (): Promise<Value | undefined> => {
    const text = await readFile(path, "utf8").catch((error) => (error.code === "ENOENT" ? undefined : explain(error)));
    if (text === undefined) return undefined;
    try {
      return schema.parse(Envelope.parse(JSON.parse(text)));
    } catch {
      // The parser's own message would quote the file, and the file may be the key.
      return refuse(`${path} is damaged, or is not of format ${FORMAT}.`);
    }
  };
  const write = async (value: Value): Promise<Value> => {
    await writeFileAtomic(path, `${JSON.stringify({ format: FORMAT, ...value }, null, 2)}\n`, { mode: 0o600 });
    return value;
  };
  const locked = async (action: () => Promise<Value>): Promise<Value> => {
    await mkdir(folder, { recursive: true, mode: 0o700 }).catch(explain);
    const release = await awaitLock(path).catch(explain);
    return action().catch(explain).finally(release);
  };

  /** Adds what could not be written. */
  let withUnwritten = (value: Value): Value => value;
  const read = async (): Promise<Value> =>
    withUnwritten((await stored()) ?? (optional ? await first() : refuse(`${path} is missing.`)));
  const update = (change: (value: Value) => Value): Promise<Value> => locked(async () => write(change(await read())));

  // A file is replaced atomically, so reading takes no lock, and works in a folder that cannot be written.
  if (!(await stored()) && !optional) await locked(async () => (await stored()) ?? write(await first()));
  return {
    read,
    update,
    absorb: (other, merge) =>
      update((value) => merge(value, other)).catch(async () => {
        const merged = merge(await read(), other);
        withUnwritten = (value) => merge(value, merged);
        return merged;
      }),
  };
}

function refuse(problem: string): never {
  throw new InputError(`${problem} Restore it from a backup.`);
}

/** The library would also wait out errors that no waiting mends, such as a folder that is read-only. */
async function awaitLock(path: string): Promise<() => Promise<void>> {
  for (let tries = 1; ; tries++) {
    try {
      return await lock(path, { realpath: false });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED" || tries === LOCK_TRIES) throw error;
      await sleep(LOCK_GAP_MS);
    }
  }
}

function inMemory<Value>(first: Value): Store<Value> {
  let value = first;
  const update = async (change: (value: Value) => Value): Promise<Value> => {
    value = change(value);
    return value;
  };
  return { read: async () => value, update, absorb: (other, merge) => update((ours) => merge(ours, other)) };
}
