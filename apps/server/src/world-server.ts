import { matchMaker } from "@colyseus/core";
import { setLogger } from "@colyseus/core/Logger";
import { answerErrors, type Logger, listen, urlOf } from "@nearfield/driver";
import { MatchCore } from "@nearfield/match-core";
import { type Address, addressOf, type Core, MATCH, type Standings } from "@nearfield/protocol";
import { type Authority, createGame, type GameSpec, type Mode, type Settings } from "@nearfield/rules";
import { ServerCore, type ServerEvent } from "@nearfield/server-core";
import express from "express";
import { type AdminControls, adminApi } from "./admin-api.ts";
import { CoreRoom, type RoomSetup } from "./core-room.ts";
import { openGate } from "./gate.ts";
import { MatchRoom } from "./match-room.ts";
import { site } from "./site.ts";

export interface WorldServerOptions {
  readonly host: string;
  readonly port: number;
  readonly spec: GameSpec;
  /** What a proxy must present to join a room. */
  readonly secret: string;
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
  /** Serves the admin API to whoever presents `token`. */
  serveAdmin(token: string, controls: AdminControls): void;
  close(): Promise<void>;
}

/** The page, the match room and every region server on one port. One per process: Colyseus's matchmaker is global. */
export async function startWorldServer(options: WorldServerOptions): Promise<WorldServer> {
  const { spec, log, onServerEvent: onEvent } = options;
  const game = createGame(spec);
  const { server, port } = await listen(options.host, options.port);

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

  const gate = openGate(server, options.secret);
  const pages = site(options.pageFolder, spec, () => match.proxies);
  const admin = express.Router();
  server.on("request", express().disable("x-powered-by").use(gate.routes, admin, pages, answerErrors(log)));

  return {
    url: urlOf(options.host, port),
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
    serveAdmin: (token, controls) => void admin.use("/api/admin", adminApi(token, controls)),
    async close() {
      server.close();
      server.closeAllConnections();
      await matchMaker.gracefullyShutdown();
      gate.close();
    },
  };
}
