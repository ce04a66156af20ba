/** Players without a browser, on a proxy's real ports. */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { ClientCore, type Scene } from "@nearfield/client-core";
import { type Connection, createLog, datagramsOver, fetchListing, Pump } from "@nearfield/driver";
import { addressOf } from "@nearfield/protocol";
import { type RtcChannel, RtcEndpoint } from "@nearfield/rtc";
import { createGame } from "@nearfield/rules";
import { expect, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import type { World } from "./world.ts";

export async function openSocket(proxyUrl: string): Promise<WebSocket> {
  const socket = new WebSocket(`${proxyUrl}/ws`);
  await once(socket, "open");
  onTestFinished(() => socket.terminate());
  return socket;
}

export async function openChannel(proxyUrl: string): Promise<RtcChannel> {
  const endpoint = await RtcEndpoint.listen({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => endpoint.close());
  const { sdp, channel, accept } = await endpoint.offer();
  const response = await fetch(`${proxyUrl}/rtc`, { method: "POST", body: JSON.stringify({ sdp }) });
  if (!response.ok) throw new Error(`The proxy answered ${response.status}`);
  await accept((await response.json()).sdp);
  await expect.poll(() => channel.state).toBe("open");
  return channel;
}

export interface Player {
  readonly client: ClientCore;
  readonly connection: Connection;
  scene(): Scene;
  walkTo(x: number, y: number): void;
  leave(): void;
}

/** Joins over a WebSocket, and waits for the avatar. */
export async function joinAs(name: string, world: World, proxy = 0): Promise<Player> {
  const game = createGame((await fetchListing(world.url)).spec);
  const client = new ClientCore(game, { key: randomUUID(), name, className: "warrior" });
  const pump = new Pump(client, createLog(name, "error"));
  const connection = datagramsOver(await openSocket(world.proxies[proxy].url));
  pump.attach(addressOf("proxy", proxy), connection);
  const leave = (): void => pump.act((nowMs) => client.leave(nowMs));
  onTestFinished(() => {
    leave();
    pump.stop();
  });
  await expect.poll(() => client.playing).toBe(true);
  return {
    client,
    connection,
    scene: () => client.scene(performance.now()) as Scene,
    walkTo: (x, y) => pump.act((nowMs) => client.walkTo(x, y, nowMs)),
    leave,
  };
}
