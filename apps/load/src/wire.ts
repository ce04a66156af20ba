import { createSocket } from "node:dgram";
import { once } from "node:events";
import { socketTo } from "@nearfield/client";
import type { ProxyEndpoint } from "@nearfield/control";
import { type Connection, datagramsOver } from "@nearfield/runtime";
import { openChannel } from "./data-channel.ts";

export const LOOPBACK = "127.0.0.1";
export const TRANSPORTS = ["webrtc", "websocket"] as const;
export type Transport = (typeof TRANSPORTS)[number];

/** Longer than a soak waits at its end, so that this side's close never does the proxy's work for it. */
const HOLD_MS = 120_000;
const CANDIDATE_PORT = /(?<=^a=candidate:\S+ 1 udp \d+ \S+ )\d+/m;

/** One connection to a proxy on this machine, which can go dead as a pulled cable does: the proxy is told nothing. */
export class Wire {
  readonly #stall = Promise.withResolvers<void>();
  /** Resolves once the wire has passed its last datagram, and has dropped one. */
  readonly stalled = this.#stall.promise;
  #datagramsLeft: number;
  #cut = false;
  #onCut = (): void => {};

  /** With only a few datagrams toward the proxy, a WebRTC handshake begins and does not end. */
  constructor(datagrams = Number.POSITIVE_INFINITY) {
    this.#datagramsLeft = datagrams;
  }

  async open(endpoint: ProxyEndpoint, transport: Transport): Promise<Connection> {
    return transport === "webrtc"
      ? openChannel(endpoint, LOOPBACK, (answer) => this.#detour(answer))
      : this.#socket(endpoint);
  }

  /** It must follow every `open`. */
  cut(): void {
    if (!this.#cut) this.#onCut();
    this.#cut = true;
  }

  #whenCut(action: () => void): void {
    if (this.#cut) action();
    else this.#onCut = action;
  }

  async #socket(endpoint: ProxyEndpoint): Promise<Connection> {
    const socket = socketTo(endpoint);
    const connection = datagramsOver(socket);
    await once(socket, "open");
    this.#whenCut(() => {
      if (socket.readyState !== socket.OPEN) return;
      socket.pause();
      connection.send = connection.close = () => {};
      setTimeout(() => socket.terminate(), HOLD_MS).unref();
    });
    return connection;
  }

  /** WebRTC keeps talking by itself, so its datagrams go through a port that can be closed. */
  async #detour(answer: string): Promise<string> {
    const proxyPort = Number(CANDIDATE_PORT.exec(answer)?.[0]);
    const socket = createSocket("udp4").on("error", () => {});
    let playerPort = 0;
    socket.on("message", (datagram, { port }) => {
      if (port !== proxyPort) playerPort = port;
      if (port !== proxyPort && this.#datagramsLeft-- <= 0) this.#stall.resolve();
      else if (playerPort !== 0) socket.send(datagram, port === proxyPort ? playerPort : proxyPort, LOOPBACK);
    });
    await once(socket.bind(0, LOOPBACK), "listening");
    this.#whenCut(() => socket.close());
    return answer.replace(CANDIDATE_PORT, `${socket.address().port}`);
  }
}
