import { crc32c } from "werift";
import type { Association } from "../../src/association.ts";

export const FIRST_FRAGMENT = 2;
export const LAST_FRAGMENT = 1;
const UNORDERED = 4;
const BINARY = 53;

export function chunk(type: number, body: Buffer, flags = 0): Buffer {
  const bytes = Buffer.alloc((4 + body.length + 3) & ~3);
  bytes.set([type, flags]);
  bytes.writeUInt16BE(4 + body.length, 2);
  bytes.set(body, 4);
  return bytes;
}

/** A DATA chunk that takes the association's next sequence number. */
export function data(sctp: Association, size: number, flags: number, { streamId = 0, protocol = BINARY } = {}): Buffer {
  const sender = sctp as unknown as { localTsn: number };
  const body = Buffer.alloc(12 + size);
  body.writeUInt32BE(sender.localTsn, 0);
  body.writeUInt16BE(streamId, 4);
  body.writeUInt32BE(protocol, 8);
  sender.localTsn = (sender.localTsn + 1) >>> 0;
  return chunk(0, body, flags | UNORDERED);
}

/** Sends any bytes as the chunks of a packet whose header, checksum and encryption are all in order. */
export function sendForged(sctp: Association, ...chunks: Buffer[]): Promise<void> {
  const packet = Buffer.concat([Buffer.alloc(12), ...chunks]);
  packet.writeUInt16BE(sctp.localPort, 0);
  packet.writeUInt16BE(sctp.remotePort, 2);
  packet.writeUInt32BE(sctp.remoteVerificationTag, 4);
  packet.writeUInt32LE(crc32c(packet), 8);
  return sctp.transport.send(packet);
}
