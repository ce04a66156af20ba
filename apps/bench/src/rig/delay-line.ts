/**
 * A process that holds up and loses real IP packets, so that TCP and SCTP meet the round trip and the loss that they
 * would meet on a long path. Each machine's interface is a VXLAN tunnel that ends here:
 *
 *   0 flags   4 machine (3 bytes)   8 Ethernet: to, from, type   22 IPv4
 */
import { type BindOptions, createSocket } from "node:dgram";
import { once } from "node:events";
import { createRandom } from "@nearfield/world";
import { serve } from "./rig.ts";

const MACHINE_AT = 6;
const SENDER_HARDWARE_AT = 19;
const IP_AT = 22;
/** By IP protocol: TCP and UDP. */
const CHECKSUM_AT: Readonly<Record<number, number>> = { 6: 16, 17: 6 };
const BUFFER_BYTES = 4 * 1024 * 1024;

/** One direction between two addresses. A packet with no path is dropped. */
export interface Path {
  readonly from: string;
  readonly to: string;
  readonly delayMs: number;
  readonly loss: number;
}

/** The sender leaves this to its network card. */
function fillChecksum(packet: Buffer): void {
  const protocol = packet.readUInt8(9);
  const at = CHECKSUM_AT[protocol];
  if (at === undefined) return;
  const segment = packet.subarray(4 * (packet.readUInt8(0) & 15));
  segment.writeUInt16BE(0, at);
  let sum = protocol + segment.length;
  for (const bytes of [packet.subarray(12, 20), segment]) {
    for (let index = 0; index < bytes.length; index += 2) sum += ((bytes[index] ?? 0) << 8) + (bytes[index + 1] ?? 0);
  }
  segment.writeUInt16BE(0xffff - (sum % 0xffff), at);
}

/** Keeps order, and is late no more often than early: a timer only counts whole milliseconds. */
function lane(delayMs: number, deliver: (frame: Buffer) => void): (frame: Buffer) => void {
  const held: { readonly frame: Buffer; readonly dueMs: number }[] = [];
  const drain = (): void => {
    for (let next = held[0]; next; next = held[0]) {
      const leftMs = next.dueMs - performance.now();
      if (leftMs > 0.5) return void setTimeout(drain, leftMs);
      held.shift();
      deliver(next.frame);
    }
  };
  return (frame) => {
    if (held.push({ frame, dueMs: performance.now() + delayMs }) === 1) drain();
  };
}

let losing = false;

const delayLine = {
  async open(paths: readonly Path[], here: BindOptions, tunnels: { address: string; port: number }): Promise<void> {
    const socket = createSocket({ type: "udp4", recvBufferSize: BUFFER_BYTES });
    const random = createRandom(1);
    const deliver = (frame: Buffer): void => socket.send(frame, tunnels.port, tunnels.address);
    const lanes = new Map(
      paths.map(({ from, to, delayMs, loss }) => [`${from}.${to}`, { loss, carry: lane(delayMs, deliver) }]),
    );
    socket.on("message", (frame) => {
      const packet = frame.subarray(IP_AT);
      const path = lanes.get(packet.subarray(12, 20).join("."));
      if (!path || (losing && random() < path.loss)) return;
      frame[MACHINE_AT] = packet.readUInt8(19);
      // A tunnel drops what comes from its own hardware address.
      frame[SENDER_HARDWARE_AT] = 2;
      fillChecksum(packet);
      path.carry(frame);
    });
    await once(socket.bind(here), "listening");
  },
  startLosing(): void {
    losing = true;
  },
};
export type DelayLine = typeof delayLine;

serve(delayLine);
