/** The servers in this process, and a child process for each proxy and one for the bots. */
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { createLog, isWildcard, urlOf } from "@nearfield/driver";
import type { GameSpec, Settings } from "@nearfield/rules";
import { startWorldServer } from "@nearfield/server";
import { readMapText } from "../map-file.ts";
import type { BotsSettings } from "./bots-process.ts";
import { Child } from "./child.ts";
import type { ProxySettings } from "./proxy-process.ts";

type MatchSetting = "mode" | "rules" | "servers" | "teams" | "seed" | "matchSeconds" | "resultSeconds" | "maxPlayers";

export interface UpOptions extends Partial<Pick<Settings, MatchSetting>> {
  readonly port: number;
  readonly host: string;
  readonly map: string;
  readonly bots: number;
  readonly proxies: number;
  readonly proxyPort?: number;
  readonly proxyClients: number;
  readonly serverDelay: number;
  readonly logLevel: string;
  readonly json?: boolean;
}

const PAGE_FOLDER = join(import.meta.dirname, "../../../web/dist");

async function specOf(options: UpOptions): Promise<GameSpec> {
  const { name, text } = await readMapText(options.map);
  const { mode, rules, servers, teams, seed, matchSeconds, resultSeconds, maxPlayers } = options;
  return {
    mapName: name,
    mapText: text,
    settings: { mode, rules, servers, teams, seed, matchSeconds, resultSeconds, maxPlayers },
  };
}

function urlsForOthers(host: string, port: number): string[] {
  if (!isWildcard(host)) return [];
  return Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .filter(({ internal, family }) => !internal && family === "IPv4")
    .map(({ address }) => urlOf(address, port));
}

/** Returns once the world is playable. It then runs until a signal ends the process. */
export async function runLocalWorld(options: UpOptions): Promise<void> {
  const { host, logLevel } = options;
  const log = createLog("world", logLevel);
  const secret = randomBytes(32).toString("base64url");
  const spec = await specOf(options);
  if (!existsSync(PAGE_FOLDER)) log.warn('the page is not built; "npm start" builds it');
  const server = await startWorldServer({ host, port: options.port, spec, secret, pageFolder: PAGE_FOLDER, log });

  const children: Child<object, unknown>[] = [];
  let stopping: Promise<unknown> | undefined;
  const stop = (): Promise<unknown> => {
    stopping ??= Promise.all(children.map((child) => child.stop())).then(() => server.close());
    return stopping;
  };
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop().then(() => process.exit(0)));

  const startProxy = async (id: number) => {
    const name = `Proxy ${id + 1}`;
    const settings: ProxySettings = {
      id,
      name,
      host,
      port: options.proxyPort === undefined ? 0 : options.proxyPort + id,
      worldUrl: server.url,
      secret,
      maxClients: options.proxyClients,
      network: options.serverDelay > 0 ? { server: { delayMs: options.serverDelay / 2 } } : {},
      logLevel,
    };
    const child = new Child<ProxySettings, string>(name, new URL("proxy-process.ts", import.meta.url), settings, log);
    children.push(child);
    return { id, name, url: await child.ready, pid: child.pid };
  };

  const startBots = async (): Promise<void> => {
    const settings: BotsSettings = { worldUrl: server.url, players: options.bots, logLevel };
    const child = new Child("bots", new URL("bots-process.ts", import.meta.url), settings, log);
    children.push(child);
    await child.ready;
  };

  try {
    const proxies = await Promise.all(Array.from({ length: options.proxies }, (_, id) => startProxy(id)));
    if (options.bots > 0) await startBots();
    const otherUrls = urlsForOthers(host, server.port);
    if (options.json) {
      console.log(JSON.stringify({ url: server.url, otherUrls, pid: process.pid, proxies }));
    } else {
      console.log(`Nearfield is up. Play at ${server.url}`);
      for (const url of otherUrls) console.log(`From other machines: ${url}`);
      console.log("Ctrl-C stops it.");
    }
  } catch (error) {
    const interrupted = stopping !== undefined;
    await stop();
    if (!interrupted) throw error;
  }
}
