import type { WithheldUrl } from "@nearfield/control";
import type { Logger } from "@nearfield/runtime";
import type { SignedCard } from "./core-room.ts";
import { explainDoubt } from "./endpoint-check.ts";
import type { Keyring } from "./keyring.ts";
import type { MatchRoom } from "./match-room.ts";

/** Decides which doubted URLs are listed, by the ledger of the moment, so that vouching needs no restart. */
export class ProxyUrls {
  readonly #room: MatchRoom;
  readonly #keyring: Keyring;
  readonly #log: Logger;

  constructor(room: MatchRoom, keyring: Keyring, log: Logger) {
    this.#room = room;
    this.#keyring = keyring;
    this.#log = log;
  }

  get withheld(): WithheldUrl[] {
    return this.#room.lines.flatMap(({ card }) => {
      const message = this.#reasonOf(card);
      return message === undefined ? [] : [{ id: card.id, name: card.name, message }];
    });
  }

  /** As much of the card as pages may be told. */
  listable(card: SignedCard): SignedCard {
    return card.doubted && this.#reasonOf(card) === undefined ? { ...card, url: card.doubted.url } : card;
  }

  /** Tells each proxy, and the log, of a change. */
  announce(): void {
    for (const line of this.#room.lines) {
      const { id: proxy, name: proxyName, address } = line.card;
      const reason = this.#reasonOf(line.card);
      if (!line.tellUrlWithheld(reason)) continue;
      if (reason === undefined) this.#log.info({ proxy, proxyName }, "proxy listed with its URL");
      else this.#log.warn({ proxy, proxyName, address, reason }, "proxy listed without its URL");
    }
  }

  #reasonOf(card: SignedCard): string | undefined {
    const vouchedUrl = this.#keyring.vouchedUrlOf(card);
    return card.doubted && card.doubted.url !== vouchedUrl ? explainDoubt(card.doubted, vouchedUrl) : undefined;
  }
}
