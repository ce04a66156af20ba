/** Players without a browser, on a proxy's real ports. */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import {
  type JoinOptions,
  joinWorld,
  openSocket as openConnection,
  postOffer,
  socketTo,
  type WorldSession,
} from "@nearfield/client";
import { ClientCore, type JoinRequest, type Scene } from "@nearfield/client-core";
import { fetchListing, fetchTickets, type ProxyEndpoint, relayPathOf } from "@nearfield/control";
import { createGame } from "@nearfield/games";
import { type RtcChannel, RtcEndpoint } from "@nearfield/rtc";
import { type Connection, createLog } from "@nearfield/runtime";
import { expect, onTestFinished } from "vitest";
import type { WebSocket } from "ws";
import type { World } from "./world.ts";

/** A new player's way into one proxy: by `url`, or else by the proxy's own, or else by the relay. */
export async function endpointOf(worldUrl: string, proxy = 0, url?: string): Promise<ProxyEndpoint> {
  const { proxies } = await fetchTickets(worldUrl, { secret: randomUUID() });
  const listed = proxies.find(({ id }) => id === proxy);
  if (!listed) throw new Error(`Proxy ${proxy} is not listed.`);
  return { url: url ?? listed.url ?? worldUrl + relayPathOf(proxy), ticket: listed.ticket };
}

export async function openSocket(endpoint: ProxyEndpoint): Promise<WebSocket> {
  const socket = socketTo(endpoint, 20_000);
  await once(socket, "open");
  onTestFinished(() => socket.terminate());
  return socket;
}

export async function openChannel(endpoint: ProxyEndpoint): Promise<RtcChannel> {
  const rtc = await RtcEndpoint.listen({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => rtc.close());
  const { sdp, channel, accept } = await rtc.offer();
  await accept(await postOffer(endpoint, sdp));
  await expect.poll(() => channel.state).toBe("open");
  return channel;
}

export interface Player {
  readonly client: ClientCore;
  readonly session: WorldSession;
  /** The first that it opened. */
  readonly connection: Connection;
  scene(): Scene;
  walkTo(x: number, y: number): void;
  leave(): void;
}

/** Joins one proxy over a WebSocket, unless `options` say otherwise, and waits for the avatar. */
export async function joinAs(
  name: string,
  world: Pick<World, "url">,
  proxy = 0,
  options: Partial<JoinOptions> = {},
  request: Partial<JoinRequest> = {},
): Promise<Player> {
  const game = createGame((await fetchListing(world.url)).spec);
  const client = new ClientCore(game, { key: randomUUID(), name, className: "warrior", ...request });
  const connections: Connection[] = [];
  const session = joinWorld({
    ...{ worldUrl: world.url, client, log: createLog(name, "error") },
    choose: (proxies) => proxies.filter(({ id }) => id === proxy),
    open: async (endpoint) => connections[connections.push(await openConnection(endpoint)) - 1],
    ...options,
  });
  onTestFinished(session.leave);
  await expect.poll(() => client.playing).toBe(true);
  return {
    client,
    session,
    connection: connections[0],
    scene: () => client.scene(performance.now()) as Scene,
    walkTo: (x, y) => session.act((nowMs) => client.walkTo(x, y, nowMs)),
    leave: session.leave,
  };
}
