/** A player's datagrams between the world's WebSocket and a proxy, on the match room's connection. */
import { DATAGRAM_LIMIT_BYTES } from "@nearfield/runtime";

/** Their Colyseus message type. */
export const RELAYED = 3;

/** Past this much unsent data on the match room's connection, either end drops relayed datagrams. */
export const RELAYED_BACKLOG_BYTES = 256 * 1024;

const SOCKET_BYTES = 4;

/** The socket's number, big-endian, then the datagram. One for a socket that is not open is ignored. */
export function encodeRelayed(socket: number, datagram: Uint8Array): Uint8Array {
  const bytes = Buffer.allocUnsafe(SOCKET_BYTES + datagram.length);
  bytes.writeUInt32BE(socket);
  bytes.set(datagram, SOCKET_BYTES);
  return bytes;
}

export function decodeRelayed(bytes: Uint8Array): { socket: number; datagram: Uint8Array } | undefined {
  if (bytes.length < SOCKET_BYTES || bytes.length > SOCKET_BYTES + DATAGRAM_LIMIT_BYTES) return undefined;
  return { socket: new DataView(bytes.buffer, bytes.byteOffset).getUint32(0), datagram: bytes.subarray(SOCKET_BYTES) };
}
