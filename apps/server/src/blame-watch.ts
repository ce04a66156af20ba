import type { BlameView } from "@nearfield/control/admin-view";
import type { MatchCore } from "@nearfield/match-core";
import { BLAME_MS, type ProxyOffence } from "@nearfield/rules";
import type { Logger } from "@nearfield/runtime";
import type { Keyring } from "./keyring.ts";
import type { MatchRoom } from "./match-room.ts";

/** A server blames at the third contradiction in about a minute, and names the last. */
const EVIDENCE: Record<ProxyOffence, string> = {
  position: "It reported a player further from its own previous report than anyone can walk.",
  attack: "It reported attacks that follow faster than the weapon allows, or of the wrong team or class.",
};

export interface BlameWatchOptions {
  readonly core: MatchCore;
  readonly room: Pick<MatchRoom, "act">;
  readonly keyring: Keyring;
  readonly log: Logger;
}

/** Ties the match room's blames, which know a proxy only by its id, to the holders of tokens, and tells the owner. */
export class BlameWatch {
  readonly #options: BlameWatchOptions;
  /** Names by proxy id. */
  readonly #logged = new Map<number, string>();

  constructor(options: BlameWatchOptions) {
    this.#options = options;
  }

  viewOf(proxy: number): BlameView | null {
    const blame = this.#options.core.blamesLeft.find((each) => each.proxy === proxy);
    if (!blame || this.#culpritOf(proxy, blame.leftMs) === undefined) return null;
    return { offence: blame.offence, evidence: EVIDENCE[blame.offence], leftSeconds: Math.ceil(blame.leftMs / 1000) };
  }

  /** Logs what has changed, and ends the blame of a revoked token, whose id goes to the next proxy. */
  look(): void {
    const { core, room, log } = this.#options;
    for (const { proxy, leftMs } of core.blamesLeft) {
      const name = this.#culpritOf(proxy, leftMs);
      if (name === undefined) room.act(() => core.pardon(proxy));
      else if (!this.#logged.has(proxy)) {
        this.#logged.set(proxy, name);
        log.warn({ proxy, proxyName: name, ...this.viewOf(proxy) }, "proxy blamed: the servers decide for its players");
      }
    }
    for (const [proxy, proxyName] of this.#logged) {
      if (this.viewOf(proxy)) continue;
      this.#logged.delete(proxy);
      log.info({ proxy, proxyName }, "blame ended");
    }
  }

  /** Nothing unless the token that had this id when the blame began still stands. */
  #culpritOf(proxy: number, leftMs: number): string | undefined {
    const blamedAtMs = Date.now() - (BLAME_MS - leftMs);
    const holders = this.#options.keyring.proxies.filter(({ id }) => id === proxy);
    const changedHands = holders.some(({ revoked }) => revoked !== null && Date.parse(revoked) >= blamedAtMs);
    return changedHands ? undefined : holders.find(({ revoked }) => revoked === null)?.name;
  }
}
