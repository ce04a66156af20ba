import { setTimeout as sleep } from "node:timers/promises";
import type { Room } from "@colyseus/sdk";
import {
  type Connection,
  decodeSignal,
  encodeSignal,
  fetchListing,
  impair,
  isWildcard,
  type Logger,
  listen,
  PERFECT,
  Pump,
  type Route,
  roundTripMsOf,
  SIGNAL,
  urlOf,
} from "@nearfield/driver";
import { type Address, addressOf, indexOf, MATCH, roleOf } from "@nearfield/protocol";
import { ProxyCore } from "@nearfield/proxy-core";
import { RtcEndpoint } from "@nearfield/rtc";
import { createGame } from "@nearfield/rules";
import { createRandom, hashInts, InputError } from "@nearfield/world";
import { openFrontDoor } from "./front-door.ts";
import { PeerDialler } from "./peer-dialler.ts";
import { RoomDialler } from "./room-dialler.ts";

/** The emulated network, by what is at the far end. The match room counts as a server. */
export interface Routes {
  readonly client: Route;
  readonly server: Route;
  /** By proxy id. */
  readonly peers: readonly Route[];
}

const UNHINDERED: Route = { outward: PERFECT, inward: PERFECT };

export interface ProxyOptions {
  readonly id: number;
  readonly name: string;
  readonly host: string;
  /** For HTTP and for UDP. 0 takes free ones. */
  readonly port: number;
  readonly worldUrl: string;
  readonly secret: string;
  readonly maxClients: number;
  /** Asked for every message. */
  readonly routes: () => Routes;
  readonly log: Logger;
}

export interface RunningProxy {
  readonly url: string;
  /** The share of the regions that it holds now. */
  worldShare(): number;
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
  const { id, name, host, maxClients, routes, log } = options;
  const game = createGame((await fetchListing(options.worldUrl)).spec);
  const endpoint = await listenForDatagrams(host, options.port);
  const { server, port } = await listen(host, options.port).catch(async (error) => {
    await endpoint.close();
    throw error;
  });

  const routeTo = (far: Address): Route => {
    const role = roleOf(far);
    if (role === "proxy") return routes().peers[indexOf(far)] ?? UNHINDERED;
    return role === "client" ? routes().client : routes().server;
  };
  let connections = 0;
  const emulate = (far: Address, connection: Connection): Connection =>
    impair(connection, {
      route: () => routeTo(far),
      reliable: roleOf(far) === "server" || far === MATCH,
      random: createRandom(hashInts(game.settings.seed, id, connections++)),
    });
  const attach = (far: Address, connection: Connection): void => pump.attach(far, emulate(far, connection));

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
    accept: (peer, connection) => attach(addressOf("proxy", peer), connection),
  });

  const join = async (to: Address): Promise<Connection> => {
    // Joining costs a round trip too. It also lets the last connection to this room drain before the next begins.
    await sleep(roundTripMsOf(routeTo(to)));
    const { room, connection } = await rooms.join(to);
    if (to === MATCH) {
      matchRoom = room;
      room.onMessage(SIGNAL, (bytes: Uint8Array) => {
        const signal = decodeSignal(bytes);
        if (signal) peers.hear(signal);
      });
      listed.resolve();
    }
    return emulate(to, connection);
  };

  const core = new ProxyCore(game, id, { maxClients });
  const pump = new Pump(core, log, (to) => {
    if (roleOf(to) !== "proxy") return join(to);
    return indexOf(to) > id ? peers.offer(indexOf(to)).then((connection) => emulate(to, connection)) : undefined;
  });

  let clientsEver = 0;
  openFrontDoor(server, {
    endpoint,
    log,
    vacancies: () => maxClients - pump.count("client"),
    lastMileMs: () => roundTripMsOf(routes().client),
    admit: (connection) => attach(addressOf("client", clientsEver++), connection),
  });

  await listed.promise;
  return {
    url: urlOf(host, port),
    worldShare: () => core.regions.size / game.regions.count,
    async close() {
      pump.stop();
      server.close();
      server.closeAllConnections();
      await endpoint.close();
    },
  };
}
