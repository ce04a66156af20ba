import { createHmac, timingSafeEqual } from "node:crypto";
import { globalAgent, type IncomingMessage, type ServerResponse } from "node:http";
import { globalAgent as secureAgent } from "node:https";
import type { Socket } from "node:net";
import { urlToHttpOptions } from "node:url";
import type { Holder } from "@nearfield/control";
import { plainAddress } from "@nearfield/runtime";
import { createProxyServer, type ProxyServerOptions, type ProxyTargetDetailed } from "httpxy";

/** The player's address, a space, and a signature. */
const HEADER = "nearfield-forwarded";
const TIMEOUT_MS = 10_000;
const MAX_OPEN = 10_000;
const MAX_SERVERS = 256;

/** Passes what only the match room can answer to the server that holds it, and vouches for the caller's address. */
export class Forwarder {
  readonly #proxy = createProxyServer({ changeOrigin: true, proxyTimeout: TIMEOUT_MS, upgradeTimeout: TIMEOUT_MS });
  /** Each ends one request or socket that is under way. */
  readonly #open = new Set<() => void>();
  /** The addresses from which signed requests have come. */
  readonly #servers = new Set<string>();
  #holder: Holder | undefined;
  #secret = "";

  /** A holder that has died may never close its connections, so they are given up as soon as it is replaced. */
  follow(holder: Holder | undefined, secret: string): void {
    if (holder?.fence !== this.#holder?.fence) for (const end of this.#open) end();
    this.#holder = holder;
    this.#secret = secret;
  }

  /** Nothing unless one of this world's servers signed it for the match room's present holder. */
  vouchedAddress(request: IncomingMessage): string | undefined {
    const header = request.headers[HEADER];
    if (typeof header !== "string" || this.#secret === "") return undefined;
    const address = header.split(" ")[0] ?? "";
    const [given, expected] = [Buffer.from(header), Buffer.from(this.#vouch(address))];
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) return undefined;
    if (this.#servers.size < MAX_SERVERS) this.#servers.add(plainAddress(request.socket.remoteAddress ?? ""));
    return address;
  }

  /** One server speaks for many players, so no limit on a single address may apply to it. */
  isServer(address: string): boolean {
    return this.#servers.has(plainAddress(address));
  }

  /** Signed for another holder, or forged. Its true caller is unknown, so it must not be served. */
  isStray(request: IncomingMessage): boolean {
    return HEADER in request.headers && this.vouchedAddress(request) === undefined;
  }

  forward(request: IncomingMessage, response: ServerResponse, address: string): void {
    const end = (): void => (response.headersSent ? void response.destroy() : answerLater(response));
    const options = this.#optionsFor(request, address, response, end);
    if (options) this.#proxy.web(request, response, options).catch(end);
    else end();
  }

  forwardUpgrade(request: IncomingMessage, socket: Socket, head: Buffer, address: string): void {
    const end = (): void => void socket.destroy();
    const options = this.#optionsFor(request, address, socket, end);
    if (options) this.#proxy.ws(request, socket, options, head).catch(end);
    else end();
  }

  /** Nothing is forwarded twice, so two servers that each take the other for the holder make no loop. */
  #optionsFor(
    request: IncomingMessage,
    address: string,
    caller: ServerResponse | Socket,
    end: () => void,
  ): ProxyServerOptions | undefined {
    const url = this.#holder?.url;
    if (url === undefined || HEADER in request.headers || this.#open.size >= MAX_OPEN) return undefined;
    // A caller could name the signed header here, and a reverse proxy before the holder would then drop it.
    request.headers.connection = request.headers.upgrade === undefined ? "keep-alive" : "upgrade";
    this.#open.add(end);
    caller.once("close", () => this.#open.delete(end));
    return {
      // Given the URL itself, httpxy would look an IPv6 address up with its brackets.
      target: urlToHttpOptions(new URL(url)) as ProxyTargetDetailed,
      // Its own agents have 256 sockets, which one slow caller could take up.
      agent: url.startsWith("https:") ? secureAgent : globalAgent,
      headers: { [HEADER]: this.#vouch(address) },
    };
  }

  #vouch(address: string): string {
    return `${address} ${createHmac("sha256", this.#secret).update(`${this.#holder?.fence} ${address}`).digest("hex")}`;
  }
}

export function answerLater(response: ServerResponse): void {
  response.writeHead(503, { "Retry-After": "1", "Cache-Control": "no-store", Connection: "close" });
  response.end("The match room is changing hands.");
}
