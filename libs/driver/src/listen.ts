import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { type AddressInfo, isIPv6 } from "node:net";
import { InputError } from "@nearfield/world";

/** In PEM. */
export interface Certificate {
  readonly cert: string | Buffer;
  readonly key: string | Buffer;
}

const TIMEOUTS = { headersTimeout: 10_000, requestTimeout: 15_000, connectionsCheckingInterval: 5_000 };

/** Port 0 takes a free one. A port or host that cannot be had is an `InputError` that says why. */
export async function listen(host: string, port: number, tls?: Certificate): Promise<{ server: Server; port: number }> {
  const server = tls ? createSecureServer({ ...TIMEOUTS, ...tls, handshakeTimeout: 10_000 }) : createServer(TIMEOUTS);
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    switch ((error as NodeJS.ErrnoException).code) {
      case "EADDRINUSE":
        throw new InputError(`Port ${port} on ${host} is already in use. Stop what is using it, or choose another.`);
      case "EACCES":
        throw new InputError(`This user may not listen on port ${port}. Choose one above 1023.`);
      case "EADDRNOTAVAIL":
      case "ENOTFOUND":
      case "EAI_AGAIN":
        throw new InputError(`Cannot listen on "${host}": it is not an address of this machine.`);
      default:
        throw error;
    }
  }
  return { server, port: (server.address() as AddressInfo).port };
}

export function isWildcard(host: string): boolean {
  return host === "0.0.0.0" || host === "::";
}

/** The URL by which this machine reaches a listener. */
export function urlOf(host: string, port: number, scheme: "http" | "https" = "http"): string {
  const reachable = isWildcard(host) ? "127.0.0.1" : host;
  return `${scheme}://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
}
