/** The servers in this process and the bots in a child. Proxies are run by others, and come when they like. */
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createSecureContext } from "node:tls";
import { type Certificate, createLog } from "@nearfield/driver";
import { BanList, Keyring, startWorldServer } from "@nearfield/server";
import { InputError } from "@nearfield/world";
import { readJoinCode } from "../join-code.ts";
import type { BotsSettings } from "./bots-process.ts";
import { Child } from "./child.ts";
import { PAGE_FOLDER, specOf, type WorldOptions } from "./world-options.ts";

const TEAM_SIZES_MS = 250;

export interface ServerOptions extends WorldOptions {
  readonly state: string;
  readonly tlsCert?: string;
  readonly tlsKey?: string;
  readonly trustProxy?: readonly string[];
  readonly adminPort: number;
}

async function certificateOf({ tlsCert, tlsKey }: ServerOptions): Promise<Certificate | undefined> {
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  if (tlsCert === undefined || tlsKey === undefined) throw new InputError("Give both --tls-cert and --tls-key.");
  try {
    const certificate = { cert: await readFile(tlsCert), key: await readFile(tlsKey) };
    createSecureContext(certificate);
    return certificate;
  } catch (error) {
    throw new InputError(`Cannot use --tls-cert and --tls-key: ${(error as Error).message}`);
  }
}

/** Returns once proxies can join. It then runs until a signal ends the process. */
export async function runHostedWorld(options: ServerOptions): Promise<void> {
  const { host, port, state, trustProxy, logLevel } = options;
  const log = createLog("world", logLevel);
  const spec = await specOf(options);
  const joinCode = await readJoinCode(options);
  const tls = await certificateOf(options);
  const keyring = await Keyring.open(state);
  const bans = await BanList.open(state);
  if (!existsSync(join(PAGE_FOLDER, "index.html")))
    log.warn('the page is not built; "npm run nearfield -- server" builds it');
  const server = await startWorldServer({
    host,
    port,
    spec,
    keyring,
    bans,
    tls,
    trustProxy,
    unlimited: options.unlimited,
    joinCode,
    pageFolder: PAGE_FOLDER,
    log,
  });
  const { match } = server;
  server.serveAdmin({
    view() {
      const { people, bots } = match.standings();
      const { mode, authority } = match.authority();
      return { map: spec.mapName, people, bots, mode, authority };
    },
    setMode: match.setMode,
  });

  let bots: Child<BotsSettings, true, never> | undefined;
  let stopping: Promise<void> | undefined;
  const stop = (): Promise<void> => {
    stopping ??= Promise.resolve(bots?.stop()).then(() => server.close());
    return stopping;
  };
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop().then(() => process.exit(0)));

  try {
    const adminPortUrl = await server.openAdminPort(options.adminPort);
    if (options.bots > 0) {
      const settings: BotsSettings = {
        worldUrl: adminPortUrl,
        route: "relay",
        code: joinCode,
        players: options.bots,
        teamSizes: match.teamSizes(),
        orders: { tallies: [], directMs: [] },
        logLevel,
      };
      bots = new Child("bots", new URL("bots-process.ts", import.meta.url), settings, log);
      await bots.ready;
      setInterval(() => bots?.change({ teamSizes: match.teamSizes() }), TEAM_SIZES_MS).unref();
    }
    if (options.json) console.log(JSON.stringify({ url: server.url, adminPortUrl, pid: process.pid }));
    else console.log(`The world is at ${server.url}, and its health and metrics at ${adminPortUrl}`);
  } catch (error) {
    const interrupted = stopping !== undefined;
    await stop();
    if (!interrupted) throw error;
  }
}
