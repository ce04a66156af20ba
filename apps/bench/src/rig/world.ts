/** A world as it is deployed: `nearfield server`, and a `nearfield proxy` on each of some machines. */
import { join } from "node:path";
import type { GameSpec } from "@nearfield/rules";
import type { CertificateFiles } from "./certificate.ts";
import { RANGE } from "./network.ts";
import type { Profiles } from "./profiles.ts";
import type { Machine, Rig } from "./rig.ts";

export interface WorldPlan {
  readonly spec: GameSpec;
  readonly server: Machine;
  readonly proxies: readonly Machine[];
  readonly certificate: CertificateFiles;
  readonly profiles?: Profiles | undefined;
}

export interface World {
  readonly url: string;
  readonly pid: number;
  /** The folder of its keys. */
  readonly state: string;
  /** In the order of their machines. They may not be listed yet. */
  readonly proxies: readonly { readonly id: number; readonly url: string; readonly pid: number }[];
}

/** `{ maxPlayers: 5 }` is `--max-players 5`. */
function flagsOf(values: object): string[] {
  return Object.entries(values).flatMap(([key, value]) => [
    `--${key.replace(/[A-Z]/g, "-$&").toLowerCase()}`,
    `${value}`,
  ]);
}

export async function startWorld(
  rig: Rig,
  { spec, server, proxies, certificate, profiles }: WorldPlan,
): Promise<World> {
  const state = join(rig.folder, "state");
  const common = { port: 0, adminPort: 0, logLevel: "error" };
  const serverFlags = flagsOf({
    ...common,
    ...spec.settings,
    state,
    host: server.address,
    unlimited: RANGE,
    map: rig.write(`${spec.mapName}.map`, spec.mapText),
    tlsCert: certificate.certFile,
    tlsKey: certificate.keyFile,
  });
  const world = rig.command<{ url: string }>(server, ["server", ...serverFlags], profiles?.environment("server"));
  const { url } = await world.json;

  const startProxy = async (machine: Machine, index: number): Promise<World["proxies"][number]> => {
    const issue = ["token", "issue", `Proxy ${index}`, "--state", state];
    const { id, token } = await rig.command<{ id: number; token: string }>(server, issue).json;
    const { maxPlayers = 1000 } = spec.settings;
    const flags = flagsOf({
      ...common,
      world: url,
      host: machine.address,
      maxPlayers,
      // The load needs the other core.
      cores: 1,
      unlimited: `${RANGE},127.0.0.1`,
    });
    const env = { ...certificate.trust, ...profiles?.environment(`proxy-${index}`), NEARFIELD_PROXY_TOKEN: token };
    const { pid, json } = rig.command<{ port: number }>(machine, ["proxy", ...flags], env);
    return { id, pid, url: `http://${machine.address}:${(await json).port}` };
  };
  return { url, state, pid: world.pid, proxies: await Promise.all(proxies.map(startProxy)) };
}
