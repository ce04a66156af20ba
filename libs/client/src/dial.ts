/** The two ways into a proxy, as a Node program calls them. */
import { once } from "node:events";
import { Offer, type ProxyEndpoint, SOCKET_PROTOCOL } from "@nearfield/control";
import type { Connection } from "@nearfield/runtime";
import { BUSY, DATAGRAM_SOCKET_OPTIONS, datagramsOver } from "@nearfield/runtime";
import { WebSocket } from "ws";

const TIMEOUT_MS = 5000;

export function socketTo({ url, ticket }: ProxyEndpoint, timeoutMs: number = TIMEOUT_MS): WebSocket {
  return new WebSocket(`${url}/ws`, [SOCKET_PROTOCOL, ticket], {
    ...DATAGRAM_SOCKET_OPTIONS,
    handshakeTimeout: timeoutMs,
  });
}

export async function openSocket(endpoint: ProxyEndpoint): Promise<Connection> {
  const socket = socketTo(endpoint);
  const connection = datagramsOver(socket);
  await once(socket, "open");
  return connection;
}

export function sendOffer(
  { url, ticket }: ProxyEndpoint,
  sdp: string,
  timeoutMs: number = TIMEOUT_MS,
): Promise<Response> {
  const body = JSON.stringify({ sdp, ticket });
  return fetch(`${url}/rtc`, { method: "POST", body, redirect: "manual", signal: AbortSignal.timeout(timeoutMs) });
}

export async function saysBusy(response: Response): Promise<boolean> {
  return response.status === 503 && (await response.text().catch(() => "")) === BUSY.reason;
}

/** Resolves with the proxy's answer. If it has no CPU for a newcomer, the error's message is `BUSY.reason`. */
export async function postOffer(endpoint: ProxyEndpoint, sdp: string): Promise<string> {
  const response = await sendOffer(endpoint, sdp);
  if (await saysBusy(response)) throw new Error(BUSY.reason);
  if (!response.ok) throw new Error(`${endpoint.url} answered ${response.status}`);
  return Offer.parse(await response.json()).sdp;
}
