import {
  describeDifferences,
  describeMissingGame,
  type ProxyCard,
  type RefusedProxy,
  type Rulebook,
  type RulesReport,
} from "@nearfield/control";
import type { Logger } from "@nearfield/runtime";
import type { CoreRoom } from "./core-room.ts";
import type { Keyring, ProxyIdentity } from "./keyring.ts";

/** A proxy that waits for its token asks more often than this. One with other rules has exited, and asks no more. */
const WAITING_MS = 10_000;
const IN_USE = "Another proxy is running with this token. Each needs its own; this one joins when the other stops.";

type Refusal<Reason> = RefusedProxy & { readonly reason: Reason };

/** Decides whether a proxy with a good token may take a seat, and remembers why not, for the doctor. */
export class ProxyScreening {
  readonly #keyring: Keyring;
  readonly #rules: () => Rulebook;
  readonly #log: Logger;
  /** The last refusal, by proxy id. */
  readonly #refused = new Map<number, { pass: ProxyIdentity; refusal: RefusedProxy; untilMs: number }>();

  constructor(keyring: Keyring, rules: () => Rulebook, log: Logger) {
    this.#keyring = keyring;
    this.#rules = rules;
    this.#log = log;
  }

  get report(): Pick<RulesReport, "rules" | "refused"> {
    const standing = [...this.#refused.values()].filter(
      ({ pass, untilMs }) => this.#keyring.stands(pass) && performance.now() < untilMs,
    );
    return { rules: this.#rules(), refused: standing.map(({ refusal }) => refusal) };
  }

  /** Nothing if it may. The proxy that holds a seat keeps it for as long as it answers. */
  async refusalOf(
    pass: ProxyIdentity,
    card: ProxyCard,
    room: CoreRoom,
  ): Promise<Refusal<"other-rules" | "token-in-use"> | undefined> {
    const differences = describeDifferences(this.#rules(), card.rules, "at the proxy");
    const taken = await room.isHeldByAnother(pass.id, card.instance);
    const untilMs = taken ? performance.now() + WAITING_MS : Number.POSITIVE_INFINITY;
    if (differences) return this.#keep(pass, "other-rules", differences, untilMs);
    if (taken) return this.#keep(pass, "token-in-use", IN_USE, untilMs);
    if (this.#refused.get(pass.id)?.refusal.reason !== "token-in-use") this.#refused.delete(pass.id);
    return undefined;
  }

  noteMissingGame(pass: ProxyIdentity, game: string): void {
    this.#keep(pass, "missing-game", describeMissingGame(game, "the proxy"), Number.POSITIVE_INFINITY);
  }

  #keep<Reason extends RefusedProxy["reason"]>(
    pass: ProxyIdentity,
    reason: Reason,
    message: string,
    untilMs: number,
  ): Refusal<Reason> {
    const refusal = { id: pass.id, name: pass.name, reason, message };
    const last = this.#refused.get(pass.id);
    const isNews = last?.refusal.message !== message || performance.now() >= last.untilMs;
    if (isNews) this.#log.warn({ proxy: pass.id, reason: message }, "proxy refused");
    this.#refused.set(pass.id, { pass, refusal, untilMs });
    return refusal;
  }
}
