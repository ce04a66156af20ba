import type { Logger } from "@nearfield/runtime";
import type { MatchControls } from "@nearfield/server";
import type { BotsSettings } from "./bots-process.ts";
import { Child } from "./child.ts";

const FOLLOW_MS = 250;

type Fixed = Omit<BotsSettings, "teamSizes" | "orders">;

/** A hosted world's bots. They run beside the match room, so there is one crowd however many servers there are. */
export class MatchBots {
  /** Rejects if the first crowd fails to start. */
  readonly ready: Promise<unknown>;
  readonly #match: () => MatchControls | undefined;
  readonly #settings: Fixed;
  readonly #log: Logger;
  readonly #timer = setInterval(() => this.#follow(), FOLLOW_MS).unref();
  #crowd: { readonly match: MatchControls; readonly child: Child<BotsSettings, true, never> } | undefined;

  constructor(match: () => MatchControls | undefined, settings: Fixed, log: Logger) {
    this.#match = match;
    this.#settings = settings;
    this.#log = log;
    this.#follow();
    const first = this.#crowd;
    this.ready = Promise.resolve(first?.child.ready).catch((error) => {
      if (first?.match === match()) throw error;
    });
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    await this.#crowd?.child.stop();
  }

  #follow(): void {
    const match = this.#match();
    if (match === this.#crowd?.match) {
      if (match) this.#crowd?.child.change({ teamSizes: match.teamSizes() });
      return;
    }
    void this.#crowd?.child.stop();
    this.#crowd = undefined;
    if (!match) return;
    const settings = { ...this.#settings, teamSizes: match.teamSizes(), orders: { tallies: [], directMs: [] } };
    const child = new Child<BotsSettings, true, never>(
      "bots",
      new URL("bots-process.ts", import.meta.url),
      settings,
      this.#log,
    );
    this.#crowd = { match, child };
    child.ready.catch((error) => match === this.#match() && this.#log.error({ err: error }, "the bots did not start"));
  }
}
