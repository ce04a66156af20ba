/** Predicts, and then measures, worlds that share no map and no size with the calibration's. */
import { type Demands, type Deployment, demandsOf, type Model, meanOf, sideOf } from "@nearfield/capacity";
import { parseMap } from "@nearfield/world";
import { cornerGround } from "../maps.ts";
import { type Measured, runSession } from "./session.ts";

/** They take as long to cross as Rokkatan's two test maps. */
const MAPS = [
  { map: "highlands", mapTiles: 256 },
  { map: "continent", mapTiles: 512 },
];
/** By number of proxies: the sessions of Rokkatan's table I. */
const PLAYERS = [115, 170, 220, 250, 290];
const SECONDS = 10;

/** Of the mean proxy, both ways, and of the one server process. */
interface Figures {
  readonly proxyBytesPerS: number;
  readonly proxyCores: number;
  readonly serverCores: number;
}

export interface Trial {
  readonly map: string;
  readonly mapTiles: number;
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
  const plans = MAPS.flatMap(({ map, mapTiles }) => {
    const space = { sideTiles: sideOf(parseMap(cornerGround(map, mapTiles, 1).spec.mapText)) };
    return PLAYERS.map((players, index) => {
      const deployment = { topology, space, proxies: index + 1, servers: 1 };
      return { map, mapTiles, deployment, players, predicted: foreseen(demandsOf(model, deployment, players)) };
    });
  });
  const trials: Trial[] = [];
  for (const plan of plans) {
    const { map, mapTiles, players, deployment, predicted } = plan;
    const expected = `${Math.round(predicted.proxyBytesPerS / 1000)} kB/s and ${predicted.proxyCores.toFixed(3)} cores`;
    progress(`Verifying ${players} players at ${deployment.proxies} on ${map}: expecting ${expected}`);
    const ground = cornerGround(map, mapTiles, players);
    const weights = Array<number>(deployment.proxies).fill(1);
    const samples = await runSession({ topology, ground, weights, stages: [players], seconds: SECONDS });
    trials.push(...samples.map((sample) => ({ ...plan, measured: seen(sample), doubts: sample.doubts })));
  }
  return trials;
}
