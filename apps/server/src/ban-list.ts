import { randomUUID } from "node:crypto";
import type { BanView } from "@nearfield/control/admin-view";
import { InputError } from "@nearfield/world";
import { z } from "zod";
import { openStore, type Store } from "./store.ts";

export const BanFile = z.object({
  bans: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      source: z.string(),
      since: z.string(),
      until: z.iso.datetime().optional(),
    }),
  ),
  /** The ids of lifted bans, so that a server that still has one does not bring it back. */
  lifted: z.array(z.string()).optional(),
});
export type BanFile = z.infer<typeof BanFile>;

function hasEnded({ until }: BanView): boolean {
  return until !== undefined && Date.parse(until) <= Date.now();
}

function without({ bans, lifted = [] }: BanFile, ends: (ban: BanView) => boolean): BanFile {
  return { bans: bans.filter((ban) => !ends(ban)), lifted: [...lifted, ...bans.filter(ends).map(({ id }) => id)] };
}

/** Bans go by where a player connects from, since a player has no account and picks its own key. */
export class BanList {
  readonly #store: Store<BanFile>;
  #file: BanFile;

  private constructor(store: Store<BanFile>, file: BanFile) {
    this.#store = store;
    this.#file = file;
  }

  static async open(folder?: string): Promise<BanList> {
    const store = await openStore({
      folder,
      name: "bans.json",
      schema: BanFile,
      first: () => ({ bans: [] }),
      optional: true,
    });
    return new BanList(store, await store.read());
  }

  get file(): BanFile {
    return this.#file;
  }

  /** Those in force. One that has ended stays in the file until the next is added. */
  get all(): readonly BanView[] {
    return this.#file.bans.filter((ban) => !hasEnded(ban));
  }

  has(source: string): boolean {
    return this.#file.bans.some((ban) => ban.source === source && !hasEnded(ban));
  }

  /** Without `minutes` it holds until it is lifted. */
  async add(name: string, source: string, minutes?: number): Promise<void> {
    const since = new Date();
    const end = minutes === undefined ? {} : { until: new Date(since.getTime() + minutes * 60_000).toISOString() };
    const ban = { id: randomUUID(), name, source, since: since.toISOString(), ...end };
    await this.change((file) => {
      const rest = without(file, (other) => other.source === source || hasEnded(other));
      return { ...rest, bans: [...rest.bans, ban] };
    });
  }

  async lift(id: string): Promise<void> {
    if (!this.all.some((ban) => ban.id === id)) throw new InputError("There is no such ban.");
    await this.change((file) => without(file, (ban) => ban.id === id));
  }

  /** Takes in another server's bans, even if the folder cannot be written. */
  async absorb(other: BanFile, merge: (ours: BanFile, theirs: BanFile) => BanFile): Promise<void> {
    this.#file = await this.#store.absorb(other, merge);
  }

  async change(change: (file: BanFile) => BanFile): Promise<void> {
    this.#file = await this.#store.update(change);
  }
}
