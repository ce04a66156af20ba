/** Where a trial is held: one side's servers and its load, each on a machine of its own. */
import type { GameSpec } from "@nearfield/rules";
import type { BenchOptions, Side } from "./benchmark.ts";
import { checkDataChannelPackage } from "./load/data-channel-package.ts";
import type { Load, Target } from "./load/load-process.ts";
import type { Peer } from "./peer/peer-process.ts";
import { type CertificateFiles, certify } from "./rig/certificate.ts";
import type { Path } from "./rig/delay-line.ts";
import { ALIASES, aliasOf, type Host, Network } from "./rig/network.ts";
import { Profiles } from "./rig/profiles.ts";
import type { Rig, Worker } from "./rig/rig.ts";
import { startWorld } from "./rig/world.ts";

/** Round trips in ms. Players are shared among the sites, and ours has a proxy at each. */
export interface Distances {
  readonly lastMileMs: number;
  /** Of the packets on the last mile, each way. */
  readonly loss: number;
  /** By site. */
  readonly toServerMs: readonly number[];
  readonly betweenSitesMs: readonly (readonly number[])[];
}

export interface Layout {
  readonly name: string;
  readonly spec: GameSpec;
  readonly sites: number;
  /** Left out, all machines are side by side. */
  readonly distances?: Distances | undefined;
  readonly fighting?: boolean | undefined;
}

export interface Testbed {
  readonly hosts: { readonly players: Host; readonly server: Host; readonly proxies: readonly Host[] };
  readonly serverPid: number;
  readonly proxyPids: readonly number[];
  readonly load: Worker<Load>;
  readonly target: Target;
  readonly profiles: Profiles;
  readonly certificate: CertificateFiles;
  /** The steps that the peer's room has made. */
  readonly ticks?: () => Promise<number>;
  readonly startLosing: (() => Promise<void>) | undefined;
}

function bothWays(a: string, b: string, roundTripMs: number, loss = 0): Path[] {
  return [
    { from: a, to: b, delayMs: roundTripMs / 2, loss },
    { from: b, to: a, delayMs: roundTripMs / 2, loss },
  ];
}

/** The server's address for site n is its alias n, by which a player of the peer gets its own site's distance. */
function pathsOf({ players, server, proxies }: Testbed["hosts"], distances: Distances): Path[] {
  const { lastMileMs, loss, toServerMs, betweenSitesMs } = distances;
  return [
    ...toServerMs.flatMap((farMs, site) => bothWays(players.address, aliasOf(server, site), lastMileMs + farMs, loss)),
    ...proxies.flatMap(({ address }, site) => [
      ...bothWays(players.address, address, lastMileMs, loss),
      ...bothWays(address, server.address, toServerMs[site] ?? 0),
      ...proxies.map((other, to) => ({
        from: address,
        to: other.address,
        delayMs: (betweenSitesMs[site]?.[to] ?? 0) / 2,
        loss: 0,
      })),
    ]),
  ];
}

export async function openTestbed(rig: Rig, side: Side, layout: Layout, options: BenchOptions): Promise<Testbed> {
  const { name, spec, sites, distances, fighting = false } = layout;
  checkDataChannelPackage();
  const network = await Network.open(rig, distances !== undefined);
  const hosts = { players: await network.add(), server: await network.add(), proxies: [] as Host[] };
  while (side === "ours" && hosts.proxies.length < sites) hosts.proxies.push(await network.add());
  const startLosing = distances && (await network.delay(pathsOf(hosts, distances)));
  const addresses = Array.from({ length: ALIASES }, (_, alias) => aliasOf(hosts.server, alias));
  const certificate = await certify(rig, addresses);
  const profiles = new Profiles(rig, options.cpuProf, `${name}-${side}`);
  const loadEnvironment = { ...certificate.trust, ...profiles.environment("load") };
  const load = await rig.worker<Load>(hosts.players, new URL("load/load-process.ts", import.meta.url), loadEnvironment);
  const common = { hosts, load, profiles, certificate, startLosing };

  if (side === "ours") {
    const world = await startWorld(rig, { ...hosts, spec, certificate, profiles });
    const target = { side, world, localAddress: hosts.players.address, fighting };
    return { ...common, target, serverPid: world.pid, proxyPids: world.proxies.map(({ pid }) => pid) };
  }
  const { tls = true } = options;
  const peerEnvironment = { NODE_ENV: "production", ...profiles.environment("server") };
  const peer = await rig.worker<Peer>(hosts.server, new URL("peer/peer-process.ts", import.meta.url), peerEnvironment);
  const port = await peer.call.open(spec, tls ? certificate : undefined);
  const urls = addresses
    .slice(0, distances ? sites : 1)
    .map((address) => `${tls ? "https" : "http"}://${address}:${port}`);
  return { ...common, target: { side, urls }, serverPid: peer.pid, proxyPids: [], ticks: () => peer.call.ticks() };
}
