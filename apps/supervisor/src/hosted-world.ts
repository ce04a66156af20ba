/** The servers in this process and the bots in a child. Proxies are run by others, and come when they like. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readJoinCode } from "@nearfield/loaders/join-code";
import { type GameSpec, resolveSettings } from "@nearfield/rules";
import { createLog, isWildcard, readCertificate } from "@nearfield/runtime";
import { BanList, Keyring, startWorldServer, type WorldServerOptions } from "@nearfield/server";
import { InputError, parseMap, RegionGrid } from "@nearfield/world";
import { MatchBots } from "./match-bots.ts";
import { PAGE_FOLDER, pageOf, specOf, type WorldOptions } from "./world-options.ts";

/** Enough that there is something to move between servers. */
const CLUSTER_ROOMS = 8;

export interface ServerOptions extends Omit<WorldOptions, "map"> {
  readonly map?: readonly string[];
  readonly redis?: string;
  readonly publicUrl?: string;
  readonly busyLimit: number;
  readonly state: string;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly adminPort: number;
}

export interface HostedWorld {
  readonly url: string;
  readonly adminPortUrl: string;
  readonly pid: number;
  /** This server's id in its cluster. */
  readonly server: string;
}

function clusterOf({ redis, publicUrl, busyLimit, host, topology }: ServerOptions): WorldServerOptions["cluster"] {
  if (redis === undefined) return undefined;
  if (topology === "replicated") {
    throw new InputError("--topology replicated has no region servers to spread. Drop --redis (or NEARFIELD_REDIS).");
  }
  if (publicUrl === undefined && isWildcard(host)) {
    throw new InputError(`With --redis and --host ${host}, give --public-url: where the others reach this server.`);
  }
  return { redisUrl: redis, publicUrl, busyLimit: busyLimit / 100 };
}

async function specFor(map: string | undefined, options: ServerOptions): Promise<GameSpec> {
  const spec = await specOf({ ...options, map });
  if (options.redis === undefined || options.servers !== undefined) return spec;
  const { width, height, settings } = parseMap(spec.mapText, spec.mapName);
  const { columns } = new RegionGrid(width, height, resolveSettings(settings).regionTiles);
  return { ...spec, settings: { ...spec.settings, servers: Math.min(CLUSTER_ROOMS, columns) } };
}

/** Runs until a signal ends the process. It rejects if the server can no longer be part of its world. */
export async function runHostedWorld(options: ServerOptions, onListening: (world: HostedWorld) => void): Promise<void> {
  const { host, port, state, trustProxy, logLevel } = options;
  const log = createLog("world", logLevel);
  const cluster = clusterOf(options);
  const [firstMap, ...laterMaps] = options.map ?? [];
  const spec = await specFor(firstMap, options);
  const laterSpecs = await Promise.all(laterMaps.map((map) => specFor(map, options)));
  const joinCode = readJoinCode(options);
  const tls = readCertificate(
    { path: options.tlsCert, label: "--tls-cert" },
    { path: options.tlsKey, label: "--tls-key" },
  );
  const keyring = await Keyring.open(state);
  const bans = await BanList.open(state);
  if (!existsSync(join(PAGE_FOLDER, "index.html")))
    log.warn('the page is not built; "npm run nearfield -- server" builds it');
  const server = await startWorldServer({
    host,
    port,
    spec,
    laterSpecs,
    cluster,
    keyring,
    bans,
    tls,
    trustProxy,
    unlimited: options.unlimited,
    joinCode,
    ...pageOf(options),
    log,
  });
  server.serveAdmin((match) => ({
    view() {
      const { people, bots } = match.standings();
      const { mode, authority } = match.authority();
      return { map: match.spec.mapName, people, bots, mode, authority };
    },
    setMode: (mode, cells) => match.setMode(mode, cells),
  }));

  let bots: MatchBots | undefined;
  let stopping: Promise<void> | undefined;
  const stop = (): Promise<void> => {
    stopping ??= Promise.resolve(bots?.stop()).then(() => server.close());
    return stopping;
  };
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop().then(() => process.exit(0)));

  try {
    const adminPortUrl = await server.openAdminPort(options.adminPort);
    if (options.bots > 0) {
      const settings = {
        worldUrl: adminPortUrl,
        gameFile: options.game,
        route: "relay",
        code: joinCode,
        players: options.bots,
        logLevel,
      } as const;
      bots = new MatchBots(() => server.match, settings, log);
      await bots.ready;
    }
    onListening({ url: server.url, adminPortUrl, pid: process.pid, server: server.id });
    await server.failed;
  } catch (error) {
    const interrupted = stopping !== undefined;
    await stop();
    if (!interrupted) throw error;
  }
}
