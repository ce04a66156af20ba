import { randomUUID } from "node:crypto";
import type { BanView } from "@nearfield/driver/admin-view";
import { InputError } from "@nearfield/world";
import { z } from "zod";
import { openStore, type Store } from "./store.ts";

const BanFile = z.object({
  bans: z.array(z.object({ id: z.string(), name: z.string(), source: z.string(), since: z.string() })),
});
type BanFile = z.infer<typeof BanFile>;

/** Bans go by where a player connects from, since a player has no account and picks its own key. */
export class BanList {
  readonly #store: Store<BanFile>;
  #file: BanFile;

  private constructor(store: Store<BanFile>, file: BanFile) {
    this.#store = store;
    this.#file = file;
  }

  static async open(folder?: string): Promise<BanList> {
    const store = await openStore({ folder, name: "bans.json", schema: BanFile, first: () => ({ bans: [] }) });
    return new BanList(store, await store.read());
  }

  get all(): readonly BanView[] {
    return this.#file.bans;
  }

  has(source: string): boolean {
    return this.all.some((ban) => ban.source === source);
  }

  async add(name: string, source: string): Promise<void> {
    const ban = { id: randomUUID(), name, source, since: new Date().toISOString() };
    this.#file = await this.#store.update(({ bans }) => ({
      bans: [...bans.filter((other) => other.source !== source), ban],
    }));
  }

  async lift(id: string): Promise<void> {
    if (!this.all.some((ban) => ban.id === id)) throw new InputError("There is no such ban.");
    this.#file = await this.#store.update(({ bans }) => ({ bans: bans.filter((ban) => ban.id !== id) }));
  }
}
