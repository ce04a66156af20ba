/** How a listener reads the ticket in a WebRTC offer or a WebSocket upgrade. */
import type { IncomingMessage } from "node:http";
import { DATAGRAM_SOCKET_OPTIONS } from "@nearfield/runtime";
import { z } from "zod";
import { SOCKET_PROTOCOL } from "./ticket-request.ts";

export const TicketText = z.string().max(255);
/** The body of `POST /rtc`. */
export const Offer = z.object({ sdp: z.string(), ticket: TicketText.default("") });

/** For a listener's `WebSocketServer`. It never echoes the ticket. */
export const LISTENER_SOCKET_OPTIONS = { ...DATAGRAM_SOCKET_OPTIONS, handleProtocols: (): string => SOCKET_PROTOCOL };

/** Empty if the upgrade shows none. */
export function ticketOf({ headers }: IncomingMessage): string {
  const [protocol, ticket] = (headers["sec-websocket-protocol"] ?? "").split(",").map((offered) => offered.trim());
  return (protocol === SOCKET_PROTOCOL && TicketText.safeParse(ticket).data) || "";
}
