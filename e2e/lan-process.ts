import { createSocket } from "node:dgram";
import { once } from "node:events";
import { promisify } from "node:util";
import { Crowd, type Member, onlyAt } from "@nearfield/crowd/crowd";
import { createLog } from "@nearfield/runtime";
import { serve } from "../apps/bench/src/rig/rig.ts";

const players: Member[] = [];

const lan = {
  read: async (url: string) => (await fetch(url)).text(),

  /** One player at each of these proxies. */
  async join(worldUrl: string, proxies: number[]) {
    const crowd = await Crowd.open({ worldUrl, log: createLog("player", "error") });
    const idle = () => () => Number.POSITIVE_INFINITY;
    for (const [index, proxy] of proxies.entries()) {
      players.push(crowd.addBot({ index, behaviour: idle, choose: onlyAt(proxy) }));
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
    for (const { client, session } of players) {
      session.act((nowMs) => client.walkTo(x, client.scene(nowMs)?.focus.y ?? 0, nowMs));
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
