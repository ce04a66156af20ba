import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { ClientCore } from "@nearfield/client-core";
import { addressOf, PROTOCOL_VERSION, type Refusal } from "@nearfield/protocol";
import type { Game } from "@nearfield/rules";
import { type Connection, createLog, Pump } from "@nearfield/runtime";
import { Fault } from "./fault.ts";

const LOOK_MS = 20;

function faultOf(reason: Refusal): Fault {
  if (reason === "full") return new Fault("busy", "The proxy is full.");
  if (reason !== "version") return new Fault("not-admitted", `The proxy refused a spectator (${reason}).`);
  const advice = "Run the same release of Nearfield for the world, the proxy and this command.";
  return new Fault("version", `The proxy does not speak protocol version ${PROTOCOL_VERSION}. ${advice}`);
}

/** Joins as a spectator, which takes no avatar, and leaves again. Resolves with the round trip in ms. */
export async function spectate(game: Game, connection: Connection, timeoutMs: number): Promise<number> {
  const request = { key: randomUUID(), name: "Doctor", bot: true, spectator: true } as const;
  const client = new ClientCore(game, request);
  const pump = new Pump(client, createLog("doctor", "silent"));
  pump.attach(addressOf("proxy", 0), connection);
  try {
    for (const deadlineMs = performance.now() + timeoutMs; performance.now() < deadlineMs; await sleep(LOOK_MS)) {
      for (const event of client.takeEvents()) {
        if (event.type === "joined") return Math.round(client.pingMs);
        if (event.type === "refused") throw faultOf(event.reason);
        if (event.type === "lost") {
          throw new Fault("not-admitted", "The connection opened, and then the proxy closed it or fell silent.");
        }
      }
    }
    throw new Fault("not-admitted", "The connection opened, but no game came over it. See the proxy's /readyz.");
  } finally {
    pump.act((nowMs) => client.leave(nowMs));
    pump.stop();
  }
}
