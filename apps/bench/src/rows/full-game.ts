/** The whole game with fighting bots, at the sizes of Rokkatan's two test maps. The peer has no such game. */
import { readFileSync } from "node:fs";
import type { Benchmark, Row } from "../benchmark.ts";
import { compare } from "../comparison.ts";
import { USUAL_TURN_MS } from "../load/load-context.ts";
import { shippedMapFile } from "../maps.ts";
import { spreadOf } from "../spread.ts";
import { runTrial, TICK_MS } from "../trial.ts";

/** The most that Müller and Gorlatch measured. */
const PLAYERS = 290;
/** The warm-up lets the teams walk from their bases and meet. */
const MAPS = [
  { sideTiles: 256, mapName: "highlands", warmUp: 20 },
  { sideTiles: 512, mapName: "continent", warmUp: 40 },
];
const QUESTIONS = [
  {
    name: "game-players",
    unit: "players/proxy core",
    figure: "playersPerProxyCore",
    note: "Rokkatan, in 2005: 115 on one proxy, 290 on five",
  },
  { name: "game-wire", unit: "bytes/player/s", figure: "wireBytes", note: "Rokkatan: 1,000 to 10,000" },
] as const;

export const fullGame: readonly Benchmark[] = MAPS.map(({ sideTiles, mapName, warmUp }) => ({
  name: `game-${sideTiles}`,
  rows: QUESTIONS.map(({ name }) => `${name}-${sideTiles}`),
  async run(options): Promise<Row[]> {
    const { players = PLAYERS } = options;
    const mapText = readFileSync(shippedMapFile(mapName), "utf8");
    const spec = { mapName, mapText, settings: { maxPlayers: 2 * players } };
    const workload = { name: this.name, spec, players, observers: 16, sites: 2, fighting: true, seconds: 3, warmUp };
    const paces = await runTrial("ours", workload, { ...options, turnMs: [USUAL_TURN_MS] });
    const ours = paces.map((pace) => ({
      ...pace,
      windows: pace.windows.map((figures) => ({
        ...figures,
        playersPerProxyCore: (TICK_MS * 1000) / figures.proxyCpuUs,
      })),
    }));
    const attacks = spreadOf(paces.flatMap(({ windows }) => windows.map(({ attacksPerS }) => attacksPerS))).median;
    return QUESTIONS.map((question) => ({
      ...compare({ ours }, { ...question, name: `${question.name}-${sideTiles}` }),
      turnMs: undefined,
      players,
      note: `${players} bots on ${mapName}, making ${Math.round(attacks)} attacks a second. ${question.note}`,
    }));
  },
}));
