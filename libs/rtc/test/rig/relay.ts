import { onTestFinished } from "vitest";
import { seeded } from "./seeded.ts";
import { HOST, plainSocket } from "./sockets.ts";

export interface Relay {
  readonly port: number;
  lossShare: number;
  /** One way. */
  delayMs: number;
  /** What goes on in place of a datagram that was not lost. */
  tamper: (datagram: Buffer, fromPort: number) => Buffer[];
  /** From now on, what either port sends to the relay is for the other. */
  join(a: number, b: number): void;
}

/** A bad network on loopback. Each sender has its own seeded sequence of losses. */
export async function startRelay(): Promise<Relay> {
  const { socket, port } = await plainSocket();
  const paths = new Map<number, { toPort: number; draw: () => number }>();
  const relay: Relay = {
    port,
    lossShare: 0,
    delayMs: 0,
    tamper: (datagram) => [datagram],
    join(a, b) {
      paths.set(a, { toPort: b, draw: seeded(`path ${paths.size}`).fraction });
      paths.set(b, { toPort: a, draw: seeded(`path ${paths.size}`).fraction });
    },
  };
  onTestFinished(() => paths.clear());
  socket.on("message", (datagram, source) => {
    const path = paths.get(source.port);
    if (!path || (relay.lossShare > 0 && path.draw() < relay.lossShare)) return;
    for (const outgoing of relay.tamper(datagram, source.port)) {
      setTimeout(() => paths.size > 0 && socket.send(outgoing, path.toPort, HOST), relay.delayMs);
    }
  });
  return relay;
}
