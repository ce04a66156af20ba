import type { Changes, Saved } from "@nearfield/protocol";
import type { Redis } from "ioredis";
import type { Run } from "./run.ts";
import type { Step } from "./scripts.ts";

export interface Heartbeat {
  readonly id: string;
  readonly url: string;
  /** Rises with each one. */
  readonly beat: number;
  readonly busy: number;
  /** How busy it may be before it gives rooms away. */
  readonly limit: number;
  /** It takes a room only from a server that is gone. */
  readonly wary: boolean;
}

export interface Assignment {
  /** Empty while the room is vacant. */
  readonly holder: string;
  /** To whom its last holder left a vacant room, if to anyone. */
  readonly heir: string;
  readonly fence: number;
  readonly batch: number;
}

export interface Snapshot {
  readonly run: Run | undefined;
  readonly servers: readonly Heartbeat[];
  /** A room of the run that has none has been lost by Redis. */
  readonly assignments: ReadonlyMap<string, Assignment>;
}

export interface FencingToken {
  readonly run: Run;
  readonly room: string;
  readonly fence: number;
}

export interface Claim extends FencingToken {
  readonly batch: number;
  readonly saved: Saved;
}

export interface Batch {
  readonly number: number;
  /** Since the core made it. */
  readonly ageMs: number;
  readonly changes: Changes;
  /** The changes are the room's whole state. */
  readonly whole: boolean;
}

/** `behind`: Redis has lost earlier batches. `later`: it has lost the run, which the next heartbeat puts back. */
export type Verdict = "stored" | "fenced" | "behind" | "later";

type Argument = string | number | Buffer;

/** One server's calls on the scripts. Each rejects, and soon, while Redis is away. */
export class Registry {
  readonly #redis: Redis;
  readonly #self: string;

  constructor(redis: Redis, self: string) {
    this.#redis = redis;
    this.#self = self;
  }

  /** Without a heartbeat it only looks. `known` spares the run's text, and is returned if it still stands. */
  async beat(heartbeat: Heartbeat | undefined, known: Run | undefined): Promise<Snapshot> {
    type Reply = [string, string | null, string[], [string, string, string, string, string][]];
    const text = heartbeat ? JSON.stringify(heartbeat) : "";
    const [id, run, servers, assignments] = await this.#call<Reply>("beat", [this.#self, text, known?.id ?? ""]);
    return {
      run: id === known?.id ? known : run ? JSON.parse(run) : undefined,
      servers: servers.map((server): Heartbeat => JSON.parse(server)).sort((a, b) => (a.id < b.id ? -1 : 1)),
      assignments: new Map(
        assignments.map(([room, holder, heir, fence, batch]) => [
          room,
          { holder, heir, fence: Number(fence), batch: Number(batch) },
        ]),
      ),
    };
  }

  /** Starts `run` with every room empty and vacant, if `last` is still the run and `fencing` still holds. */
  begin(run: Run, last: Run | undefined, fencing?: FencingToken): Promise<boolean> {
    return this.#putRun(run, last, true, fencing);
  }

  /** Puts back a run that Redis has lost. Its rooms are for their holders to put back. */
  restore(run: Run, found: Run | undefined): Promise<boolean> {
    return this.#putRun(run, found, false);
  }

  /** Nothing if the assignment has changed since it was seen with that fence. */
  async claim({ run, room, fence: seen }: FencingToken): Promise<Claim | undefined> {
    type Reply = [Buffer, Buffer, Buffer, Buffer[]] | null;
    const reply = await this.#call<Reply>("claimBuffer", [run.id, room, seen, this.#self]);
    if (!reply) return undefined;
    const [fence, batch, ageMs, fields] = reply;
    const entries = new Map<string, Uint8Array>();
    for (let at = 0; at < fields.length; at += 2) {
      const field = String(fields[at]);
      if (field.startsWith(":")) entries.set(field.slice(1), new Uint8Array(fields[at + 1] as Buffer));
    }
    return { run, room, fence: Number(fence), batch: Number(batch), saved: { entries, ageMs: Number(ageMs) } };
  }

  release({ run, room, fence }: FencingToken, heir: string): Promise<void> {
    return this.#call("release", [run.id, room, fence, heir]);
  }

  /** Strikes a server off and vacates its rooms, unless it has beaten again since `seenBeat`. */
  async retire(server: string, seenBeat?: number): Promise<boolean> {
    return (await this.#call("retire", [server, seenBeat ?? ""])) === 1;
  }

  write({ run, room, fence }: FencingToken, { number, ageMs, changes, whole }: Batch): Promise<Verdict> {
    const deletions: string[] = [];
    const entries: Argument[] = [];
    for (const [key, bytes] of changes) {
      if (bytes) entries.push(key, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
      else deletions.push(key);
    }
    const head = [run.id, run.serial, room, this.#self, fence, number, Math.round(ageMs), Number(whole)];
    return this.#call("write", [...head, deletions.length, ...deletions, ...entries]);
  }

  /** Nothing if the text has that SHA-1, and empty if there is no text. */
  readShared(name: string, sha1: string): Promise<string | null> {
    return this.#call("readShared", [name, sha1]);
  }

  writeShared(name: string, text: string): Promise<void> {
    return this.#call("writeShared", [name, text]);
  }

  async #putRun(run: Run, last: Run | undefined, fresh: boolean, fencing?: FencingToken): Promise<boolean> {
    const fields = [run.id, run.serial, JSON.stringify(run.rooms), JSON.stringify(run)];
    const guard = [fencing?.room ?? "", fencing?.fence ?? ""];
    return (await this.#call("begin", [last?.id ?? "", ...fields, Number(fresh), ...guard])) === 1;
  }

  #call<Reply>(step: Step | `${Step}Buffer`, args: Argument[]): Promise<Reply> {
    return (this.#redis as unknown as Record<typeof step, (args: Argument[]) => Promise<Reply>>)[step](args);
  }
}
