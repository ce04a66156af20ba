import { randomBytes } from "node:crypto";
import { GROUP_KEY_BYTES, type GroupSecret, MAX_GROUP_TERM } from "@nearfield/control";
import type { Keyring } from "./keyring.ts";
import type { ProxyLine } from "./proxy-line.ts";

/** The key of the replicas' multicast. It lasts for one run at most, and only until a token is revoked. */
export class GroupKey {
  readonly #keyring: Keyring;
  #pass: GroupSecret | undefined;
  #revocations = 0;
  #told = new WeakSet<ProxyLine>();

  constructor(keyring: Keyring) {
    this.#keyring = keyring;
  }

  /** Tells those that lack it. Each gets a term of its own, so no nonce is used twice, however proxies restart. */
  share(lines: readonly ProxyLine[]): void {
    const revocations = this.#keyring.proxies.filter(({ revoked }) => revoked !== null).length;
    if (!this.#pass || revocations !== this.#revocations || this.#pass.term + lines.length > MAX_GROUP_TERM) {
      this.#pass = { key: randomBytes(GROUP_KEY_BYTES).toString("hex"), term: 0 };
      this.#revocations = revocations;
      this.#told = new WeakSet();
    }
    for (const line of lines) {
      if (this.#told.has(line) || !this.#keyring.stands(line.card)) continue;
      this.#pass = { ...this.#pass, term: this.#pass.term + 1 };
      this.#told.add(line);
      line.tellGroupSecret(this.#pass);
    }
  }
}
