import type { Roll, Signal } from "@nearfield/control";
import type { RtcChannel, RtcEndpoint } from "@nearfield/rtc";
import type { Connection, Logger } from "@nearfield/runtime";
import { whenOpen } from "./data-channel.ts";
import type { Locate } from "./locate.ts";

/** The match room drops an offer for a proxy that is away, and nothing says so. */
const ANSWER_TIMEOUT_MS = 3000;

/** Too long for a player's answer, whose username is random, to begin so by chance. */
function labelOf(offerer: number, answerer: number): string {
  return `proxies+${offerer}+${answerer}/`;
}

export interface PeerDiallerOptions {
  /** This proxy's. */
  readonly id: number;
  readonly endpoint: RtcEndpoint;
  readonly locate: Locate;
  readonly log: Logger;
  /** Throws while the match room is out of reach. */
  signal(signal: Signal): void;
  /** A peer's offer has led to a connection. */
  accept(peer: number, connection: Connection): void;
}

/** WebRTC to the other proxies. Of each pair the lower id offers, so offers never cross. */
export class PeerDialler {
  readonly #options: PeerDiallerOptions;
  /** By attempt. */
  readonly #awaited = new Map<number, { readonly peer: number; readonly answered: (sdp: string) => void }>();
  /** The latest to each peer, open or not. */
  readonly #channels = new Map<number, RtcChannel>();
  #roll: Roll = [];
  #attempts = 0;

  constructor(options: PeerDiallerOptions) {
    this.#options = options;
  }

  async offer(peer: number): Promise<Connection> {
    const attempt = this.#attempts++;
    const { sdp, channel, accept } = await this.#options.endpoint.offer();
    this.#keep(peer, channel);
    let connection: Connection | undefined;
    const settled = whenOpen(channel, (opened) => {
      connection = opened;
    });
    const timer = setTimeout(() => channel.close(), ANSWER_TIMEOUT_MS);
    const answered = (answer: string): void => {
      clearTimeout(timer);
      this.#awaited.delete(attempt);
      accept(answer, labelOf(this.#options.id, peer)).catch((error: Error) =>
        this.#options.log.info({ peer, reason: error.message }, "unusable answer"),
      );
    };
    try {
      this.#awaited.set(attempt, { peer, answered });
      this.#options.signal({ kind: "offer", peer, attempt, sdp });
      await settled;
      if (!connection) throw new Error("the channel did not open");
      return connection;
    } finally {
      clearTimeout(timer);
      this.#awaited.delete(attempt);
      if (!connection) channel.close();
    }
  }

  hear(signal: Signal): void {
    if (signal.kind === "offer") {
      this.#answer(signal).catch((error: Error) => {
        this.#options.log.warn({ peer: signal.peer, reason: error.message }, "could not answer a peer");
      });
    } else {
      const awaited = this.#awaited.get(signal.attempt);
      if (awaited?.peer === signal.peer) awaited.answered(signal.sdp);
    }
  }

  /** A revoked proxy need not obey, so its peers hang up. Its id may have gone to a new token already. */
  hearRoll(roll: Roll): void {
    const serialIn = (tokens: Roll, peer: number): string | undefined => tokens.find(({ id }) => id === peer)?.serial;
    for (const [peer, channel] of this.#channels) {
      const serial = serialIn(roll, peer);
      if (serial !== undefined && serial === (serialIn(this.#roll, peer) ?? serial)) continue;
      this.#options.log.info({ peer }, "hung up on a revoked peer");
      this.#channels.delete(peer);
      channel.close();
    }
    this.#roll = roll;
  }

  /** Two endpoints share one channel at most, and a new offer means that the old one has been given up. */
  #keep(peer: number, channel: RtcChannel): void {
    this.#channels.get(peer)?.close();
    this.#channels.set(peer, channel);
  }

  async #answer({ peer, attempt, sdp: offer, address }: Signal): Promise<void> {
    const caller = address && (await this.#options.locate(address));
    const { sdp, channel } = await this.#options.endpoint.answer(offer, {
      caller,
      label: labelOf(peer, this.#options.id),
    });
    this.#keep(peer, channel);
    void whenOpen(channel, (connection) => this.#options.accept(peer, connection));
    this.#options.signal({ kind: "answer", peer, attempt, sdp });
  }
}
