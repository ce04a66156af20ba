/** What the cores cost, with no sockets, as the world grows at one density. */
import { type Benchmark, rowAlone } from "../benchmark.ts";
import { USUAL_TURN_MS } from "../load/load-context.ts";
import { SPREAD, spreadGround } from "../maps.ts";
import { LOOPBACK, withRig } from "../rig/rig.ts";
import type { Recorder } from "../tape/recorder-process.ts";
import { TICK_MS } from "../trial.ts";

const FACTORS = [1, 3, 10];
/** The players of the third proxy, whose memory is measured. */
const FEW = 10;

export const scaling: Benchmark = {
  name: "scaling",
  rows: ["cost", "proxy-memory"].flatMap((name) => FACTORS.map((factor) => `${name}-${factor}x`)),
  run: (options) =>
    withRig(async (rig) => {
      const { players: usual = SPREAD.players, warmUp = 1, seconds = 1, repeats = 3 } = options;
      const { call } = await rig.worker<Recorder>(LOOPBACK, new URL("../tape/recorder-process.ts", import.meta.url));
      const turnMs = options.turnMs?.[0] ?? USUAL_TURN_MS;
      const costs = [];
      const memories = [];
      for (const factor of FACTORS) {
        const half = Math.ceil(Math.max(2, usual * factor - FEW) / 2);
        const players = 2 * half + FEW;
        const ground = spreadGround(players);
        options.progress(`scaling: ${players} players`);
        const script = { ground, servers: 2, shares: [half, half, FEW], warmUp, seconds, repeats, turnMs };
        const { windows, lastProxy, gameBytes } = await call.weigh(script);
        const world = `${players} players on ${ground.sideTiles}²`;
        const cpuUs = windows.map(
          ({ serverCpuMs, proxyCpuMs }) => ((serverCpuMs + proxyCpuMs) * TICK_MS) / seconds / players,
        );
        costs.push({ ...rowAlone(`cost-${factor}x`, "µs/player/tick", cpuUs, world), players, windows });
        const holdings = `${lastProxy.regions} regions and ${lastProxy.avatars} avatars, for ${FEW} of ${world}`;
        const note = `${holdings}; the map adds ${Math.round(gameBytes / 1000)} kB`;
        memories.push({
          ...rowAlone(`proxy-memory-${factor}x`, "kB", [lastProxy.bytes / 1000], note),
          ...lastProxy,
          gameBytes,
        });
      }
      return [...costs, ...memories];
    }),
};
