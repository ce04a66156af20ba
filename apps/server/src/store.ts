/** One value that outlives the process, in a file of the state folder, or that does not, in memory. */
import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "@nearfield/world";
import { lock } from "proper-lockfile";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";

const FORMAT = 1;
const Envelope = z.looseObject({ format: z.literal(FORMAT) });
/** Long enough in all to outlast the lock of a process that died, which goes stale after 10 s. */
const LOCK_RETRIES = { retries: 150, minTimeout: 20, maxTimeout: 100 };

export interface Store<Value> {
  read(): Promise<Value>;
  /** No other update, from any process, comes between the reading and the writing. */
  update(change: (value: Value) => Value): Promise<Value>;
}

export interface StoreOptions<Value> {
  /** Without one, nothing is written to disk. */
  readonly folder: string | undefined;
  readonly name: string;
  readonly schema: z.ZodType<Value>;
  /** Asked only where nothing is stored yet. A damaged file is an error, and is never replaced. */
  first(): Promise<Value> | Value;
}

export async function openStore<Value extends object>(options: StoreOptions<Value>): Promise<Store<Value>> {
  const { folder, name, schema, first } = options;
  if (folder === undefined) return inMemory(await first());

  const path = join(folder, name);
  const explain = (error: NodeJS.ErrnoException): never => {
    throw error.code === undefined ? error : new InputError(`Cannot use ${path}: ${error.message}`);
  };
  const read = async (): Promise<Value> => {
    const text = await readFile(path, "utf8").catch(explain);
    try {
      return schema.parse(Envelope.parse(JSON.parse(text)));
    } catch {
      // The parser's own message would quote the file, and the file may be the key.
      throw new InputError(`${path} is damaged, or is not of format ${FORMAT}. Restore it from a backup.`);
    }
  };
  const write = async (value: Value): Promise<Value> => {
    await writeFileAtomic(path, `${JSON.stringify({ format: FORMAT, ...value }, null, 2)}\n`, { mode: 0o600 });
    return value;
  };
  const locked = async (action: () => Promise<Value>): Promise<Value> => {
    const release = await lock(path, { realpath: false, retries: LOCK_RETRIES }).catch(explain);
    return action().catch(explain).finally(release);
  };

  await mkdir(folder, { recursive: true, mode: 0o700 }).catch(explain);
  await locked(async () => (existsSync(path) ? read() : write(await first())));
  return { read, update: (change) => locked(async () => write(change(await read()))) };
}

function inMemory<Value>(first: Value): Store<Value> {
  let value = first;
  return {
    read: async () => value,
    async update(change) {
      value = change(value);
      return value;
    },
  };
}
