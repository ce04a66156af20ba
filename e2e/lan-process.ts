/** Runs inside a test's network namespace: players, and somebody on the same wire who has no key. */
import { randomUUID } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { promisify } from "node:util";
import { joinWorld, type Stay } from "@nearfield/client";
import { ClientCore } from "@nearfield/client-core";
import { fetchListing } from "@nearfield/control";
import { createGame } from "@nearfield/rules";
import { createLog } from "@nearfield/runtime";
import { serve } from "../apps/bench/src/rig/rig.ts";

const players: { client: ClientCore; stay: Stay }[] = [];

const lan = {
  read: async (url: string) => (await fetch(url)).text(),

  /** One player at each of these proxies. */
  async join(worldUrl: string, proxies: number[]) {
    const game = createGame((await fetchListing(worldUrl)).spec);
    for (const proxy of proxies) {
      const client = new ClientCore(game, { key: randomUUID(), name: `At ${proxy}`, className: "warrior" });
      const choose = <Proxy extends { id: number }>(all: readonly Proxy[]) => all.filter(({ id }) => id === proxy);
      players.push({ client, stay: joinWorld({ worldUrl, client, choose, log: createLog("player", "error") }) });
    }
  },

  /** The x of each player, as each sees it. */
  seen: () =>
    players.map(({ client }) => {
      const avatars = client.scene(performance.now())?.avatars ?? [];
      return players.map((other) => avatars.find(({ name }) => name === other.client.request.name)?.x);
    }),

  /** Each keeps to its own row. */
  walkTo(x: number) {
    for (const { client, stay } of players) {
      stay.act((nowMs) => client.walkTo(x, client.scene(nowMs)?.focus.y ?? 0, nowMs));
    }
  },

  async overhear(group: string, port: number, own: string, sender: string): Promise<Buffer> {
    const socket = createSocket("udp4");
    await once(socket.bind(port), "listening");
    socket.addMembership(group, own);
    const { promise, resolve } = Promise.withResolvers<Buffer>();
    socket.on("message", (datagram, { address }) => address === sender && resolve(datagram));
    return promise.finally(() => socket.close());
  },

  async shout(group: string, port: number, own: string, datagrams: Uint8Array[]) {
    const socket = createSocket("udp4");
    await once(socket.bind(0, own), "listening");
    socket.setMulticastInterface(own);
    const send = promisify<Uint8Array, number, string, number>(socket.send.bind(socket));
    for (const datagram of datagrams) await send(datagram, port, group);
    socket.close();
  },
};

export type Lan = typeof lan;
serve(lan);
