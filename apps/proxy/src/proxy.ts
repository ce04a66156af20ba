import { setTimeout as sleep } from "node:timers/promises";
import type { Room } from "@colyseus/sdk";
import {
  type Connection,
  decodeSignal,
  encodeSignal,
  fetchListing,
  type Impairment,
  impair,
  isWildcard,
  type Logger,
  listen,
  Pump,
  SIGNAL,
  urlOf,
} from "@nearfield/driver";
import { type Address, addressOf, indexOf, MATCH, roleOf } from "@nearfield/protocol";
import { ProxyCore } from "@nearfield/proxy-core";
import { RtcEndpoint } from "@nearfield/rtc";
import { createGame } from "@nearfield/rules";
import { InputError } from "@nearfield/world";
import { openFrontDoor } from "./front-door.ts";
import { PeerDialler } from "./peer-dialler.ts";
import { RoomDialler } from "./room-dialler.ts";

/** Emulated conditions, by what is at the far end. The match room counts as a server. */
export type Network = Partial<Record<"client" | "proxy" | "server", Impairment>>;

export interface ProxyOptions {
  readonly id: number;
  readonly name: string;
  readonly host: string;
  /** For HTTP and for UDP. 0 takes free ones. */
  readonly port: number;
  readonly worldUrl: string;
  readonly secret: string;
  readonly maxClients: number;
  readonly network: Network;
  readonly log: Logger;
}

export interface RunningProxy {
  readonly url: string;
  close(): Promise<void>;
}

async function listenForDatagrams(host: string, port: number): Promise<RtcEndpoint> {
  try {
    return await RtcEndpoint.listen({ host, port, handshakeTimeoutMs: 10_000 });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code === undefined ? error : new InputError(message);
  }
}

/** Resolves once the proxy is in the match room, and so listed to players. */
export async function startProxy(options: ProxyOptions): Promise<RunningProxy> {
  const { id, name, host, maxClients, network, log } = options;
  const game = createGame((await fetchListing(options.worldUrl)).spec);
  const endpoint = await listenForDatagrams(host, options.port);
  const { server, port } = await listen(host, options.port).catch(async (error) => {
    await endpoint.close();
    throw error;
  });

  const emulate = (far: keyof Network, connection: Connection): Connection =>
    network[far] ? impair(connection, network[far]) : connection;

  const rooms = new RoomDialler(options.worldUrl, options.secret, {
    id,
    name,
    port,
    host: isWildcard(host) ? undefined : host,
  });
  const listed = Promise.withResolvers<void>();
  let matchRoom: Room | undefined;

  const peers = new PeerDialler({
    endpoint,
    log,
    signal(signal) {
      if (!matchRoom?.connection.isOpen) throw new Error("not in the match room");
      matchRoom.sendBytes(SIGNAL, encodeSignal(signal));
    },
    accept: (peer, connection) => pump.attach(addressOf("proxy", peer), emulate("proxy", connection)),
  });

  const join = async (to: Address): Promise<Connection> => {
    // Joining costs a round trip too. It also lets the last connection to this room drain before the next begins.
    if (network.server) await sleep(2 * network.server.delayMs);
    const { room, connection } = await rooms.join(to);
    if (to === MATCH) {
      matchRoom = room;
      room.onMessage(SIGNAL, (bytes: Uint8Array) => {
        const signal = decodeSignal(bytes);
        if (signal) peers.hear(signal);
      });
      listed.resolve();
    }
    return emulate("server", connection);
  };

  const pump = new Pump(new ProxyCore(game, id, { maxClients }), log, (to) => {
    if (roleOf(to) !== "proxy") return join(to);
    return indexOf(to) > id ? peers.offer(indexOf(to)).then((connection) => emulate("proxy", connection)) : undefined;
  });

  let clientsEver = 0;
  openFrontDoor(server, {
    endpoint,
    log,
    vacancies: () => maxClients - pump.count("client"),
    admit: (connection) => pump.attach(addressOf("client", clientsEver++), emulate("client", connection)),
  });

  await listed.promise;
  return {
    url: urlOf(host, port),
    async close() {
      pump.stop();
      server.close();
      server.closeAllConnections();
      await endpoint.close();
    },
  };
}
