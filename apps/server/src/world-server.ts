import { randomUUID } from "node:crypto";
import type { IncomingMessage, Server } from "node:http";
import { matchMaker } from "@colyseus/core";
import { setLogger } from "@colyseus/core/Logger";
import { answerErrors, type Certificate, type Logger, listen, urlOf } from "@nearfield/driver";
import { MatchCore } from "@nearfield/match-core";
import { type Address, addressOf, type Core, MATCH, type Standings } from "@nearfield/protocol";
import { type Authority, createGame, type GameSpec, type Mode, type Settings } from "@nearfield/rules";
import { ServerCore, type ServerEvent } from "@nearfield/server-core";
import express, { type Router } from "express";
import { type AdminControls, adminApi } from "./admin-api.ts";
import { BanList } from "./ban-list.ts";
import { CoreRoom, type RoomSetup } from "./core-room.ts";
import { openGate } from "./gate.ts";
import { inTurn } from "./in-turn.ts";
import type { Keyring } from "./keyring.ts";
import { MatchRoom } from "./match-room.ts";
import { Moderation } from "./moderation.ts";
import { monitoring } from "./monitoring.ts";
import { addressReader } from "./player-address.ts";
import { type PublicLimitsOptions, publicLimits } from "./public-limits.ts";
import { openRelay } from "./relay.ts";
import { listedFor, listing, site } from "./site.ts";
import { ticketOffice } from "./ticket-office.ts";

/** A revocation is made by another process, and this is how soon it takes effect. */
const REVOCATION_CHECK_MS = 200;

export interface WorldServerOptions extends PublicLimitsOptions {
  readonly port: number;
  readonly spec: GameSpec;
  readonly keyring: Keyring;
  /** Without one, bans last as long as the process. */
  readonly bans?: BanList;
  readonly tls?: Certificate | undefined;
  /** Without one, anybody gets tickets. */
  readonly joinCode?: string | undefined;
  /** The built page. */
  readonly pageFolder: string;
  readonly log: Logger;
  /** Hears what every region server decides. */
  readonly onServerEvent?: (event: ServerEvent) => void;
}

export interface MatchControls {
  standings(): Standings;
  /** Players of each team, those who are away included. */
  teamSizes(): number[];
  authority(): { readonly mode: Mode; readonly authority: Authority };
  setMode(mode: Mode, cells: Partial<Authority>): void;
}

export interface WorldServer {
  readonly url: string;
  readonly port: number;
  /** With the map's values and the defaults filled in. */
  readonly settings: Settings;
  readonly match: MatchControls;
  /** Serves the admin API to whoever presents the keyring's admin token. */
  serveAdmin(controls: AdminControls): void;
  /** Serves health and metrics on loopback, and the relay for the world's own bots. Returns the URL. */
  openAdminPort(port: number): Promise<string>;
  close(): Promise<void>;
}

/** The page, the match room and every region server on one port. One per process: Colyseus's matchmaker is global. */
export async function startWorldServer(options: WorldServerOptions): Promise<WorldServer> {
  const { spec, keyring, joinCode, log, onServerEvent: onEvent } = options;
  const game = createGame(spec);
  const addressOfPlayer = addressReader(options.trustProxy ?? []);
  const limits = publicLimits(options);
  const bans = options.bans ?? (await BanList.open());

  setLogger(log.child({ source: "colyseus" }));
  await matchMaker.setup();
  await matchMaker.accept();
  matchMaker.defineRoomType("match", MatchRoom);
  matchMaker.defineRoomType("server", CoreRoom);

  const servers = Array.from({ length: game.settings.servers }, (_, index) => addressOf("server", index));
  const create = async (type: string, address: Address, core: Core): Promise<CoreRoom> => {
    const setup: RoomSetup = { address, core, peers: [MATCH, ...servers].filter((peer) => peer !== address), log };
    const { roomId } = await matchMaker.createRoom(type, { setup: () => setup });
    return matchMaker.getLocalRoomById(roomId) as CoreRoom;
  };
  const matchCore = new MatchCore(game);
  const match = (await create("match", MATCH, matchCore)) as MatchRoom;
  const regions = await Promise.all(
    servers.map((address, index) => create("server", address, new ServerCore(game, index, { onEvent }))),
  );
  for (const room of [match, ...regions]) room.link();

  const world = randomUUID();
  const gate = openGate(keyring, world, spec);
  const moderation = new Moderation({ core: matchCore, room: match, keyring, bans, log });
  const cards = () => match.lines.filter((line) => !line.draining).map((line) => line.card);
  const directory = listing({ id: world, spec, locked: joinCode !== undefined }, cards);
  const admin = express.Router();

  const listeners: Server[] = [];
  const stopRooms = async (): Promise<void> => {
    await matchMaker.gracefullyShutdown();
    gate.close();
  };
  const { server, port } = await listen(options.host, options.port, options.tls).catch(async (error) => {
    await stopRooms();
    throw error;
  });
  const serve = (
    listener: Server,
    addressOf: (request: IncomingMessage) => string | undefined,
    ...routes: Router[]
  ): void => {
    const relay = openRelay(match, addressOf);
    const tickets = ticketOffice({
      ...{ keyring, bans, joinCode, addressOf, isUnlimited: limits.isUnlimited },
      world: () => world,
      proxies: (request) => listedFor(request, cards()),
    });
    listeners.push(listener);
    const app = express().disable("x-powered-by");
    listener.on("request", inTurn(app.use(directory, tickets, relay.routes, ...routes, answerErrors(log))));
    listener.on("upgrade", (request, socket, head) => {
      socket.on("error", () => socket.destroy());
      (request.url?.startsWith("/relay/") ? relay : gate).upgrade(request, socket, head).catch((error: Error) => {
        log.error({ err: error }, "upgrade failed");
        socket.destroy();
      });
    });
  };
  limits.guard(server);
  serve(server, addressOfPlayer, gate.routes, admin, site(options.pageFolder));

  let tokensReadable = true;
  const checkRevocations = async (): Promise<void> => {
    try {
      await keyring.refresh();
      tokensReadable = true;
    } catch (error) {
      if (tokensReadable) log.error({ err: error }, "cannot read the tokens; no proxy can join or be revoked");
      tokensReadable = false;
    }
    for (const room of [match, ...regions]) room.turnOut((pass) => keyring.stands(pass));
    moderation.enforce();
  };
  const revocations = setInterval(checkRevocations, REVOCATION_CHECK_MS).unref();

  return {
    url: urlOf(options.host, port, options.tls ? "https" : "http"),
    port,
    settings: game.settings,
    match: {
      standings: () => matchCore.standings,
      teamSizes() {
        const sizes = Array.from({ length: game.settings.teams }, () => 0);
        for (const { profile } of matchCore.players.values()) sizes[profile.team] = (sizes[profile.team] ?? 0) + 1;
        return sizes;
      },
      authority: () => matchCore.authority,
      setMode: (mode, cells) => match.act(() => matchCore.setMode(mode, cells)),
    },
    serveAdmin: (controls) => void admin.use("/api/admin", adminApi(keyring, moderation, controls)),
    async openAdminPort(wanted) {
      const { server, port } = await listen("127.0.0.1", wanted);
      const health = monitoring(
        () => moderation.view(),
        () => tokensReadable,
      );
      serve(server, () => undefined, health);
      return urlOf("127.0.0.1", port);
    },
    async close() {
      clearInterval(revocations);
      for (const listener of listeners) listener.close().closeAllConnections();
      await stopRooms();
    },
  };
}
