import { Encoder } from "@colyseus/schema";
import { createGame } from "@nearfield/games";
import type { GameSpec } from "@nearfield/rules";
import type { CertificateFiles } from "../rig/certificate.ts";
import { hostRoom } from "../rig/colyseus-host.ts";
import { serve } from "../rig/rig.ts";
import { DuelRoom } from "./duel-room.ts";
import { WalkRoom } from "./walk-room.ts";

// All views of one patch share this buffer, and Colyseus asks for a larger one rather than have it grow.
Encoder.BUFFER_SIZE = 4 * 1024 * 1024;

let room: WalkRoom | undefined;

const peer = {
  /** Returns the port. */
  async open(spec: GameSpec, certificate: CertificateFiles | undefined): Promise<number> {
    const game = createGame(spec);
    const kind: new () => WalkRoom = game.settings.rules === "battle" ? DuelRoom : WalkRoom;
    // Its namespace leads nowhere, and players call it at several addresses.
    const hosted = await hostRoom(kind, { game: () => game }, "0.0.0.0", certificate);
    room = hosted.room;
    return hosted.port;
  },
  ticks: (): number => room?.ticks ?? 0,
};
export type Peer = typeof peer;

serve(peer);
