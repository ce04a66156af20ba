/** Stands in for the proxies and the match room of a tape: a connection for each, and their frames on time. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Room } from "@colyseus/sdk";
import { FRAME } from "@nearfield/control";
import type { Address } from "@nearfield/protocol";
import { joinRoom } from "../rig/colyseus-client.ts";
import { serve } from "../rig/rig.ts";
import type { Call, Tape } from "./tape.ts";

const DELIVERY_MS = 10_000;

const rooms = new Map<Address, Room>();
let frames: Extract<Call, { kind: "receive" }>[] = [];
let receivedBytes = 0;

const feeder = {
  async connect(url: string, { calls }: Tape): Promise<void> {
    frames = calls.filter((call) => call.kind === "receive");
    for (const peer of new Set(frames.map((frame) => frame.peer))) {
      const room = await joinRoom(url, { peer });
      room.onMessage(FRAME, (bytes: Uint8Array) => {
        receivedBytes += bytes.length;
      });
      rooms.set(peer, room);
    }
  },

  /** As if the tape had begun at the date `originMs`. */
  async play(originMs: number): Promise<void> {
    for (const { atMs, peer, bytes } of frames) {
      const waitMs = originMs + atMs - Date.now();
      if (waitMs > 0) await sleep(waitMs);
      rooms.get(peer)?.sendBytes(FRAME, bytes);
    }
  },

  /** The bytes that the server's frames have brought, once they are `expected` or no more are likely to come. */
  async received(expected: number): Promise<number> {
    const untilMs = Date.now() + DELIVERY_MS;
    while (receivedBytes < expected && Date.now() < untilMs) await sleep(20);
    return receivedBytes;
  },
};
export type Feeder = typeof feeder;

serve(feeder);
