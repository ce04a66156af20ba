/** Predicts, and then measures, worlds that share no map and no size with the calibration's. */
import { type Demands, type Deployment, demandsOf, type Model, meanOf, sideAround } from "@nearfield/capacity";
import { WALK_TILES_PER_S } from "@nearfield/rules";
import { parseMap } from "@nearfield/world";
import { USUAL_TURN_MS } from "../load/load-context.ts";
import { cornerGround } from "../maps.ts";
import { type Measured, runSession, WARM_UP_MS } from "./session.ts";

/** They take as long to cross as Rokkatan's two test maps. */
const MAPS = [
  { map: "highlands", mapTiles: 256 },
  { map: "continent", mapTiles: 512 },
];
/** By number of proxies: the sessions of Rokkatan's table I. */
const PLAYERS = [115, 170, 220, 250, 290];
const SECONDS = 12;
/** A random walk's spread by the middle of the window, as the half width of a triangular distribution. */
const STRAY_TILES = WALK_TILES_PER_S * Math.sqrt((3 * USUAL_TURN_MS * (WARM_UP_MS + 500 * SECONDS)) / 1e6);

/** Of the mean proxy, both ways, and of the one server process. */
interface Figures {
  readonly proxyBytesPerS: number;
  readonly proxyCores: number;
  readonly serverCores: number;
}

export interface Trial {
  readonly map: string;
  readonly mapTiles: number;
  /** Its space is that of these players' start places. */
  readonly deployment: Deployment;
  readonly players: number;
  readonly predicted: Figures;
  readonly measured: Figures;
  readonly doubts: readonly string[];
}

function foreseen({ proxy, server }: Demands): Figures {
  return { proxyBytesPerS: proxy.inBytesPerS + proxy.outBytesPerS, proxyCores: proxy.cores, serverCores: server.cores };
}

function seen({ proxies, server }: Measured): Figures {
  return {
    proxyBytesPerS: meanOf(proxies, ({ wire }) => wire.inBytesPerS + wire.outBytesPerS),
    proxyCores: meanOf(proxies, ({ cores }) => cores),
    serverCores: server.cores,
  };
}

export async function verify(model: Model, progress: (text: string) => void): Promise<Trial[]> {
  const { topology } = model;
  const plans = MAPS.flatMap(({ map, mapTiles }) =>
    PLAYERS.map((players, index) => {
      const ground = cornerGround(map, mapTiles, players);
      const space = { sideTiles: sideAround(parseMap(ground.spec.mapText), ground.spawns, STRAY_TILES) };
      const deployment = { topology, space, proxies: index + 1, servers: 1 };
      return { map, mapTiles, ground, deployment, players, predicted: foreseen(demandsOf(model, deployment, players)) };
    }),
  );
  const trials: Trial[] = [];
  for (const { ground, ...plan } of plans) {
    const { map, players, deployment, predicted } = plan;
    const expected = `${Math.round(predicted.proxyBytesPerS / 1000)} kB/s and ${predicted.proxyCores.toFixed(3)} cores`;
    progress(`Verifying ${map}, players ${players}, proxies ${deployment.proxies}: expecting ${expected}`);
    const weights = Array<number>(deployment.proxies).fill(1);
    const samples = await runSession({ topology, ground, weights, stages: [players], seconds: SECONDS });
    trials.push(...samples.map((sample) => ({ ...plan, measured: seen(sample), doubts: sample.doubts })));
  }
  return trials;
}
