import { readFileSync } from "node:fs";
import { createServer as createPlainServer } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { matchMaker, type Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { FRAME_LIMIT_BYTES } from "@nearfield/runtime";
import type { CertificateFiles } from "./certificate.ts";

export interface HostedRoom<Kind> {
  readonly room: Kind;
  readonly port: number;
}

/** A stock Colyseus server with one room in it. */
export async function hostRoom<Kind extends Room>(
  kind: new () => Kind,
  options: object,
  host: string,
  certificate: CertificateFiles | undefined,
): Promise<HostedRoom<Kind>> {
  const http = certificate
    ? createServer({ cert: readFileSync(certificate.certFile), key: readFileSync(certificate.keyFile) })
    : createPlainServer();
  const transport = new WebSocketTransport({ server: http, maxPayload: 2 * FRAME_LIMIT_BYTES });
  const server = new Server({ transport, greet: false, gracefullyShutdown: false });
  server.define("room", kind);
  await server.listen(0, host);
  const { roomId } = await matchMaker.createRoom("room", options);
  return { room: matchMaker.getLocalRoomById(roomId) as Kind, port: (http.address() as AddressInfo).port };
}
