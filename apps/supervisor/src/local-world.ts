/** The servers in this process, and a child process for each proxy and one for the bots. */
import { existsSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { isDeepStrictEqual } from "node:util";
import { MAX_PROXIES } from "@nearfield/control";
import type { BotFigures } from "@nearfield/crowd/bot-watch";
import { proxySitesOf } from "@nearfield/lab";
import { readJoinCode } from "@nearfield/loaders/join-code";
import { createLog, isWildcard, urlOf } from "@nearfield/runtime";
import { type HostedMatch, Keyring, startWorldServer } from "@nearfield/server";
import { InputError } from "@nearfield/world";
import { AdminService } from "./admin-service.ts";
import type { BotsSettings } from "./bots-process.ts";
import { Child } from "./child.ts";
import { type EmulatedNetwork, NetworkCatalogue, proxyNamesOf, routesOf } from "./emulated-network.ts";
import type { ProxyReport, ProxySettings } from "./proxy-process.ts";
import { watchStalls } from "./stalls.ts";
import { PAGE_FOLDER, pageOf, specOf, type WorldOptions } from "./world-options.ts";

export interface UpOptions extends WorldOptions {
  readonly network?: string;
  readonly proxies?: number;
  readonly proxyPort?: number;
  readonly proxyClients: number;
  readonly serverDelay?: number;
}

export interface LocalWorld {
  readonly url: string;
  /** For other machines, if it listens on every address. */
  readonly otherUrls: readonly string[];
  readonly adminUrl: string;
  readonly adminToken: string;
  readonly pid: number;
  readonly proxies: readonly { id: number; name: string; url: string; pid: number | undefined }[];
}

const DEFAULT_PROXIES = 2;
const FOLLOW_MATCH_MS = 50;

function urlsForOthers(host: string, port: number): string[] {
  if (!isWildcard(host)) return [];
  return Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .filter(({ internal, family }) => !internal && family === "IPv4")
    .map(({ address }) => urlOf(address, port));
}

function proxyCountOf({ proxies }: UpOptions, network: EmulatedNetwork): number {
  if (network.scenario === null) return proxies ?? DEFAULT_PROXIES;
  const count = proxies ?? proxySitesOf(network.settings).length;
  if (count > MAX_PROXIES) {
    throw new InputError(
      `${network.scenario} has ${count} proxies, and a world at most ${MAX_PROXIES}. Give --proxies.`,
    );
  }
  return count;
}

/** Returns once the world is playable. It then runs until a signal ends the process. */
export async function runLocalWorld(options: UpOptions, onPlayable: (world: LocalWorld) => void): Promise<void> {
  const { host, bots, serverDelay, logLevel } = options;
  const log = createLog("world", logLevel);
  const keyring = await Keyring.throwaway();
  const adminToken = await keyring.adminToken();
  const spec = await specOf(options);
  const joinCode = readJoinCode(options);
  const networks = await NetworkCatalogue.open(options.network);
  const network = await networks.take(
    networks.first.scenario,
    serverDelay === undefined ? {} : { extraServerMs: serverDelay },
  );
  const names = proxyNamesOf(network, proxyCountOf(options, network));
  const passes = await Promise.all(names.map((name) => keyring.issue(name)));
  if (!existsSync(PAGE_FOLDER)) log.warn('the page is not built; "npm start" builds it');
  const server = await startWorldServer({
    host,
    port: options.port,
    spec,
    keyring,
    trustProxy: options.trustProxy,
    unlimited: options.unlimited,
    joinCode,
    ...pageOf(options),
    log,
    onServerEvent: (event) => admin.handleServerEvent(event),
  });

  // With one map and no Redis, the match room is here for good.
  const match = server.match as HostedMatch;
  const proxyChildren: Child<ProxySettings, string, ProxyReport>[] = [];
  let botsChild: Child<BotsSettings, true, BotFigures> | undefined;
  const admin: AdminService = new AdminService({
    world: { ...spec, settings: match.held.game.settings, bots, proxies: names.length },
    match,
    networks,
    network,
    renameProxies: (renamed) =>
      keyring.change((ledger) => ({
        ...ledger,
        proxies: ledger.proxies.map((entry) => ({ ...entry, name: renamed[entry.id] as string })),
      })),
    onChange() {
      for (const [id, child] of proxyChildren.entries())
        child.change({ routes: routesOf(admin.network, id, names.length) });
      botsChild?.change({ orders: admin.watchOrders });
    },
  });
  server.serveAdmin(() => admin);
  watchStalls((stallMs) => admin.handleStall("world", stallMs));
  let teamSizes = match.teamSizes();
  setInterval(() => {
    admin.followMatch();
    if (isDeepStrictEqual(teamSizes, match.teamSizes())) return;
    teamSizes = match.teamSizes();
    botsChild?.change({ teamSizes });
  }, FOLLOW_MATCH_MS).unref();

  let stopping: Promise<unknown> | undefined;
  const stop = (): Promise<unknown> => {
    stopping ??= Promise.all([...proxyChildren, botsChild].map((child) => child?.stop())).then(() => server.close());
    return stopping;
  };
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop().then(() => process.exit(0)));

  const startProxy = async ({ id, name, token }: (typeof passes)[number]) => {
    const settings: ProxySettings = {
      id,
      host,
      port: options.proxyPort === undefined ? 0 : options.proxyPort + id,
      worldUrl: server.url,
      gameFile: options.game,
      token,
      maxClients: options.proxyClients,
      trustForwarded: options.trustProxy,
      routes: routesOf(admin.network, id, names.length),
      logLevel,
    };
    const child = new Child<ProxySettings, string, ProxyReport>(
      name,
      new URL("proxy-process.ts", import.meta.url),
      settings,
      log,
    );
    child.onReport = (report) =>
      report.type === "world share" ? admin.handleWorldShare(id, report.share) : admin.handleServerEvent(report);
    child.onStall = (stallMs) => admin.handleStall(`proxy ${id}`, stallMs);
    proxyChildren.push(child);
    return { id, name, url: await child.ready, pid: child.pid };
  };

  const startBots = async (): Promise<void> => {
    const settings: BotsSettings = {
      worldUrl: server.url,
      gameFile: options.game,
      route: "direct",
      code: joinCode,
      players: bots,
      teamSizes,
      orders: admin.watchOrders,
      logLevel,
    };
    botsChild = new Child("bots", new URL("bots-process.ts", import.meta.url), settings, log);
    botsChild.onReport = (figures) => admin.handleBotFigures(figures);
    botsChild.onRestart = () => admin.handleBotsRestart();
    botsChild.onStall = (stallMs) => admin.handleStall("bots", stallMs);
    await botsChild.ready;
  };

  try {
    const proxies = await Promise.all(passes.map(startProxy));
    if (bots > 0) await startBots();
    const otherUrls = urlsForOthers(host, server.port);
    // A browser sends a fragment to nobody, so the token reaches no access log.
    const adminUrl = `${server.url}/admin#token=${adminToken}`;
    onPlayable({ url: server.url, otherUrls, adminUrl, adminToken, pid: process.pid, proxies });
  } catch (error) {
    const interrupted = stopping !== undefined;
    await stop();
    if (!interrupted) throw error;
  }
}
