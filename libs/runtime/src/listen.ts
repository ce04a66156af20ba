import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { type AddressInfo, isIPv6 } from "node:net";
import { type Certificate, followRenewals } from "./certificate.ts";
import { systemFault } from "./failure.ts";
import type { Logger } from "./log.ts";

const TIMEOUTS = { headersTimeout: 10_000, requestTimeout: 15_000, connectionsCheckingInterval: 5_000 };

export interface Tls {
  readonly certificate: Certificate;
  /** Hears of renewals. */
  readonly log: Logger;
}

function serveTls({ certificate, log }: Tls): Server {
  const server = createSecureServer({ ...TIMEOUTS, ...certificate.pem, handshakeTimeout: 10_000 });
  return server.once("listening", () => followRenewals(server, certificate, log));
}

function explain({ code }: NodeJS.ErrnoException, host: string, port: number): string {
  switch (code) {
    case "EADDRINUSE":
      return `Port ${port} on ${host} is already in use. Stop what is using it, or choose another.`;
    case "EACCES":
      return `This user may not listen on port ${port}. Choose one above 1023.`;
    case "EADDRNOTAVAIL":
    case "ENOTFOUND":
    case "EAI_AGAIN":
      return `Cannot listen on "${host}": it is not an address of this machine.`;
    default:
      return `Cannot listen on port ${port} of ${host} (${code}).`;
  }
}

/** Port 0 takes a free one. A port or host that cannot be had is an `InputError` that says why. */
export async function listen(host: string, port: number, tls?: Tls): Promise<{ server: Server; port: number }> {
  const server = tls ? serveTls(tls) : createServer(TIMEOUTS);
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    throw systemFault(error, explain(error, host, port));
  });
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
