/** A world on loopback, run by the same commands as a deployed one, with a probe in each process. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { ClusterView } from "@nearfield/control/cluster-view";
import { urlOf } from "@nearfield/runtime";
import { Keyring } from "@nearfield/server/keyring";
import { InputError } from "@nearfield/world";
import type { Probes } from "./probes.ts";
import { until } from "./until.ts";
import { LOOPBACK } from "./wire.ts";

const MAIN = join(import.meta.dirname, "../../cli/src/main.ts");
const BAD_INPUT = 2;
const ROOMS_WITHIN_MS = 30_000;
const ON_LOOPBACK = ["--host", LOOPBACK, "--port", "0", "--admin-port", "0", "--log-level", "warn", "--json"];

export interface SoakWorldOptions {
  readonly proxies: number;
  readonly matchSeconds: number;
  readonly topology: string;
  /** With it there are two server processes. */
  readonly redis?: string | undefined;
  /** Two maps take turns, so every core is made anew for each match. */
  readonly rotate?: boolean | undefined;
}

export interface Urls {
  readonly worldUrl: string;
  /** By id. They take free ports, so the world lists none of these. */
  readonly proxyUrls: readonly string[];
}

/** A server that joins is handed its share a moment later, and its sockets are counted from then. */
async function tookRooms({ adminPortUrl }: { adminPortUrl: string }): Promise<void> {
  const holdsRooms = async (): Promise<boolean> => {
    const { self, servers } = (await (await fetch(`${adminPortUrl}/cluster`)).json()) as ClusterView;
    return servers.some(({ id, rooms }) => id === self && rooms.length > 0);
  };
  if (!(await until(holdsRooms, ROOMS_WITHIN_MS, 200))) throw new Error("The second server was handed no room.");
}

export class SoakWorld {
  readonly #probes: Probes;
  readonly #state = mkdtempSync(join(tmpdir(), "nearfield-soak-"));
  readonly #children: ChildProcess[] = [];

  constructor(probes: Probes) {
    this.#probes = probes;
  }

  async start({ proxies, matchSeconds, topology, redis, rotate }: SoakWorldOptions): Promise<Urls> {
    const keyring = await Keyring.open(this.#state);
    const tokens: string[] = [];
    while (tokens.length < proxies) tokens.push((await keyring.issue(`Proxy ${tokens.length + 1}`)).token);
    const maps = ["--map", "meadow", ...(rotate ? ["--map", "duel"] : [])];
    const servers = topology === "regional" ? ["--servers", "3"] : ["--topology", topology];
    const match = [...maps, ...servers, "--match-seconds", `${matchSeconds}`, "--result-seconds", "1"];
    const server = (name: string) =>
      this.#run<{ url: string; adminPortUrl: string }>(name, ["server", "--state", this.#state, ...match], {
        NEARFIELD_REDIS: redis,
      });
    const { url } = await server("server 1");
    const proxy = async (token: string, id: number): Promise<string> => {
      // Further cores come and go with the load, and so have no figures to compare.
      const args = ["proxy", "--world", url, "--max-players", "1000", "--cores", "1"];
      const { port } = await this.#run<{ port: number }>(`proxy ${id + 1}`, args, { NEARFIELD_PROXY_TOKEN: token });
      return urlOf(LOOPBACK, port);
    };
    const [proxyUrls] = await Promise.all([
      Promise.all(tokens.map(proxy)),
      redis === undefined || server("server 2").then(tookRooms),
    ]);
    return { worldUrl: url, proxyUrls };
  }

  /** Nothing in this world is worth a drain. */
  stop(): void {
    for (const child of this.#children) child.kill("SIGKILL");
    rmSync(this.#state, { recursive: true, force: true, maxRetries: 3 });
  }

  async #run<Ready>(name: string, args: readonly string[], settings: NodeJS.ProcessEnv): Promise<Ready> {
    // The shell's own settings could name a real world's Redis or token.
    const inherited = Object.entries(process.env).filter(([key]) => !key.startsWith("NEARFIELD_"));
    const env = { ...Object.fromEntries(inherited), ...this.#probes.environmentOf(name), ...settings };
    const child = spawn(process.execPath, [MAIN, ...args, ...ON_LOOPBACK], {
      env,
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.#children.push(child);
    const stopped = once(child, "exit").then(([code]) => {
      throw new (code === BAD_INPUT ? InputError : Error)(`The soak's ${name} did not start.`);
    });
    const [line] = await Promise.race([once(createInterface(child.stdout), "line"), stopped]);
    return JSON.parse(line);
  }
}
