import { randomBytes } from "node:crypto";
import type { IncomingMessage, Server } from "node:http";
import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { LocalDriver, LocalPresence, matchMaker } from "@colyseus/core";
import { setLogger } from "@colyseus/core/Logger";
import { RULES_PATH, type Rulebook, rulebookOf, TICKETS_PATH } from "@nearfield/control";
import type { ClusterView } from "@nearfield/control/cluster-view";
import { createGame } from "@nearfield/games";
import { MATCH } from "@nearfield/protocol";
import type { Game, GameSpec } from "@nearfield/rules";
import {
  addressReader,
  answerErrors,
  type Certificate,
  type Logger,
  listen,
  nameOf,
  urlOf,
  watchBusy,
} from "@nearfield/runtime";
import type { ServerEvent } from "@nearfield/server-core";
import express, { type RequestHandler, type Router } from "express";
import { type AdminControls, adminApi } from "./admin-api.ts";
import { BanList } from "./ban-list.ts";
import { Census } from "./census.ts";
import { answerLater, Forwarder } from "./cluster/forwarder.ts";
import type { ClusterOptions } from "./cluster/index.ts";
import { LocalScheduler } from "./cluster/local-scheduler.ts";
import { Mesh } from "./cluster/mesh.ts";
import type { RoomScheduler } from "./cluster/room-scheduler.ts";
import { type Run, termsOf } from "./cluster/run.ts";
import { DirectoryService } from "./directory-service.ts";
import { openGate } from "./gate.ts";
import { HostedMatch } from "./hosted-match.ts";
import { inTurn } from "./in-turn.ts";
import type { Keyring } from "./keyring.ts";
import { monitoring } from "./monitoring.ts";
import { ProxyScreening } from "./proxy-screening.ts";
import { type PublicLimitsOptions, publicLimits } from "./public-limits.ts";
import { RoomHost } from "./room-host.ts";
import { site } from "./site.ts";
import { StateWatch } from "./state-watch.ts";
import { busiestOther } from "./world-admission.ts";

const ROTATION_CHECK_MS = 100;
/** Colyseus would wait out every seat that a proxy has reserved and not taken. */
const ROOMS_CLOSE_MS = 500;
const ADMIN_PATH = "/api/admin";
const MATCH_PATHS = ["/world.json", RULES_PATH, TICKETS_PATH, "/relay", ADMIN_PATH];

export interface WorldServerOptions extends PublicLimitsOptions {
  readonly port: number;
  readonly spec: GameSpec;
  /** Played in turn after `spec`, one match each, and then `spec` again. */
  readonly laterSpecs?: readonly GameSpec[];
  /** Without it, this process is the whole world. */
  readonly cluster?: ClusterOptions | undefined;
  readonly keyring: Keyring;
  /** Without one, bans last as long as the process. */
  readonly bans?: BanList;
  readonly tls?: Certificate | undefined;
  /** Without one, anybody gets tickets. */
  readonly joinCode?: string | undefined;
  /** The built page. */
  readonly pageFolder: string;
  /** The game as a module for pages, unless it is a shipped one. */
  readonly gameScript?: string | undefined;
  readonly log: Logger;
  /** Hears what every region server in this process decides. */
  readonly onServerEvent?: (event: ServerEvent) => void;
}

export interface WorldServer {
  readonly id: string;
  readonly url: string;
  readonly port: number;
  /** While this process holds the match room. It is a new one for each map, and each time the room comes here. */
  readonly match: HostedMatch | undefined;
  /** Rejects if this process can no longer be part of the world. */
  readonly failed: Promise<never>;
  cluster(): ClusterView;
  /** Serves the admin API to whoever presents the keyring's admin token. */
  serveAdmin(controlsOf: (match: HostedMatch) => AdminControls): void;
  /** Serves health and metrics on loopback, and the relay for the world's own bots. Returns the URL. */
  openAdminPort(port: number): Promise<string>;
  /** Hands its rooms to the other servers, if there are any. */
  close(): Promise<void>;
}

/** The page and this process's rooms on one port. One per process: Colyseus's matchmaker is global. */
export async function startWorldServer(options: WorldServerOptions): Promise<WorldServer> {
  const { keyring, joinCode, log, onServerEvent } = options;
  const self = randomBytes(4).toString("hex");
  const specs = [options.spec, ...(options.laterSpecs ?? [])];
  const games = specs.map(createGame);
  const programme = { games, terms: termsOf(specs, games, keyring.fingerprint, keyring.tickets.seal(joinCode)) };
  const limits = publicLimits(options);
  const bans = options.bans ?? (await BanList.open());
  const forwarder = new Forwarder();
  const addressOfCaller = addressReader({
    host: options.host,
    trusted: options.trustProxy,
    setting: "--trust-proxy",
    log,
  });
  const addressOfPlayer = (request: IncomingMessage): string =>
    forwarder.vouchedAddress(request) ?? addressOfCaller(request);

  // Redis's client is slow to load, and most worlds do without it.
  const redis = options.cluster && (await (await import("./cluster/index.ts")).openCluster(options.cluster, self, log));
  const tls = options.tls && { certificate: options.tls, log };
  const { server, port } = await listen(options.host, options.port, tls).catch((error) => {
    redis?.close();
    throw error;
  });
  const url = urlOf(options.host, port, options.tls ? "https" : "http");

  let run: Run | undefined;
  let hosted: HostedMatch | undefined;
  let admin: Router | undefined;
  let controlsOf: ((match: HostedMatch) => AdminControls) | undefined;
  const directoryService = new DirectoryService();
  const mesh = new Mesh(self, redis?.presence ?? new LocalPresence());
  const rooms = new RoomHost({
    ...{ games, mesh, log, onServerEvent },
    onMatch(held) {
      const { isUnlimited, isForwarder } = limits;
      const callers = { addressOfPlayer, isUnlimited, isForwarder };
      hosted = held && new HostedMatch(held, { specs, keyring, bans, joinCode, log, ...callers });
      admin = undefined;
    },
    onDirectory(present, directory) {
      run = present;
      directoryService.follow(directory);
      forwarder.follow(directory.rooms[nameOf(MATCH)], present.secret);
    },
  });
  const scheduler: RoomScheduler =
    redis?.member(url, programme, rooms, log) ?? new LocalScheduler(self, programme, rooms);
  const cluster = (): ClusterView => ({
    ...{ world: run?.id ?? "", map: specs[run?.map ?? 0]?.mapName ?? "", self },
    ...scheduler.view(),
  });
  const census = new Census(cluster, () => {
    const { held, moderation } = hosted ?? {};
    if (!held || !moderation) return undefined;
    return {
      game: held.game,
      refused: () => screening.report.refused,
      roster: () => moderation.view(),
      logOf: (id) => held.room.lineTo(id)?.census,
    };
  });
  const rulebooks = games.map(rulebookOf);
  const screening = new ProxyScreening(keyring, () => rulebooks[run?.map ?? 0] as Rulebook, log);
  const gate = openGate({
    keyring,
    directoryService,
    rooms,
    screening,
    spec: () => specs[run?.map ?? 0] as GameSpec,
    gameName: () => (games[run?.map ?? 0] as Game).source.name,
    addressOf: addressOfCaller,
    isLocal: limits.isLocal,
  });

  const listeners: Server[] = [];
  const serve = (listener: Server, callers: "players" | "bots", ...routes: (Router | RequestHandler)[]): void => {
    /** Nothing if the request must go to another server, or nowhere. */
    const counterFor = (request: IncomingMessage) =>
      forwarder.isStray(request) ? undefined : hosted?.counters[callers];
    const app = express().disable("x-powered-by");
    app.use(MATCH_PATHS, (request, response, next) => {
      if (counterFor(request)) return next();
      request.url = request.originalUrl;
      if (callers === "bots") answerLater(response);
      else forwarder.forward(request, response, addressOfCaller(request));
    });
    app.get(RULES_PATH, (_request, response) => {
      response
        .set("Cache-Control", "no-cache")
        .json({ ...screening.report, withheldUrls: hosted?.urls.withheld ?? [] });
    });
    app.use((request, response, next) => (hosted ? hosted.counters[callers].routes(request, response, next) : next()));
    listeners.push(listener.on("request", inTurn(app.use(...routes, answerErrors(log)))));
    listener.on("upgrade", (request, socket, head) => {
      socket.on("error", () => socket.destroy());
      const taker = request.url?.startsWith("/relay/") ? counterFor(request) : gate;
      if (!taker && callers === "bots") socket.destroy();
      else if (!taker) forwarder.forwardUpgrade(request, socket as Socket, head, addressOfCaller(request));
      taker?.upgrade(request, socket, head).catch((error: Error) => {
        log.error({ err: error }, "upgrade failed");
        socket.destroy();
      });
    });
  };
  const adminRoutes = express.Router().use(ADMIN_PATH, (request, response, next) => {
    if (!hosted || !controlsOf) return next();
    admin ??= adminApi(keyring, hosted.moderation, controlsOf(hosted), census);
    admin(request, response, next);
  });
  limits.guard(server, (address) => forwarder.isServer(address));
  serve(server, "players", gate.routes, adminRoutes, site(options.pageFolder, options.gameScript));

  const enforce = (): void => {
    for (const holder of [...rooms.rooms, directoryService]) holder.turnOut((pass) => keyring.stands(pass));
    hosted?.enforce();
  };
  // Apart, so that a slow Redis delays no revocation that was made here.
  const readings = [() => keyring.refresh(), ...(redis ? [() => redis.share(keyring, bans)] : [])];
  const watches = readings.map((read) => new StateWatch(read, enforce, log));
  const rotation = setInterval(() => {
    const opening = hosted?.nextOpening;
    if (hosted && opening) scheduler.succeed(hosted.held.run, opening);
  }, ROTATION_CHECK_MS).unref();
  const stopWatchingBusy = watchBusy((busy) => hosted?.shareLoad(Math.max(busy, busiestOther(cluster()))));

  const close = async (): Promise<void> => {
    stopWatchingBusy();
    clearInterval(rotation);
    for (const watch of watches) watch.close();
    await scheduler.leave();
    for (const listener of listeners) listener.close().closeAllConnections();
    await Promise.race([matchMaker.gracefullyShutdown(), sleep(ROOMS_CLOSE_MS, undefined, { ref: false })]);
    for (const part of [gate, census, mesh, redis]) part?.close();
    rooms.stop();
  };

  try {
    setLogger(log.child({ source: "colyseus" }));
    await matchMaker.setup(new LocalPresence(), new LocalDriver());
    await matchMaker.accept();
    // A server that was down must hear of revocations before it has a room to admit anybody to.
    await Promise.all(watches.map(({ started }) => started));
    await mesh.listen();
    await scheduler.start();
  } catch (error) {
    await close();
    throw error;
  }

  return {
    ...{ id: self, url, port, failed: scheduler.failed, cluster, close },
    get match() {
      return hosted;
    },
    serveAdmin(controls) {
      controlsOf = controls;
    },
    async openAdminPort(wanted) {
      const { server, port } = await listen("127.0.0.1", wanted);
      const roster = () => hosted?.moderation.view() ?? { proxies: [], players: [], bans: bans.all };
      const health = monitoring(
        roster,
        () => watches.every(({ readable }) => readable),
        census,
        () => hosted?.admission,
      );
      serve(
        server,
        "bots",
        health.get("/cluster", (_request, response) => void response.json(cluster())),
      );
      return urlOf("127.0.0.1", port);
    },
  };
}
