/** Three small worlds, from sparse to crowded, whose proxies have unequal shares so that the terms can be told apart. */
import { fit, type Model } from "@nearfield/capacity";
import { cornerGround } from "../maps.ts";
import { describeMachine } from "../rig/describe-machine.ts";
import { type Measured, runSession } from "./session.ts";

const WORLDS = [
  { sideTiles: 540, weights: [1, 2, 3], stages: [168], seconds: 4 },
  { sideTiles: 190, weights: [1, 3], stages: [100, 200], seconds: 3 },
  { sideTiles: 44, weights: [1, 2], stages: [45, 105], seconds: 2 },
];

/**
 * V8 compacts a quiet heap once, about 8 s after the joining. In a window this short, that one tenth of a second would
 * pass for a lasting cost as large as all the rest of a server's.
 */
const NODE_FLAGS = ["--no-memory-reducer"];

async function measureWorlds(topology: Model["topology"], progress: (text: string) => void): Promise<Measured[]> {
  const samples: Measured[] = [];
  for (const { sideTiles, ...world } of WORLDS) {
    progress(`Calibrating ${topology}: ${world.stages.join(", then ")} players on ${sideTiles}²`);
    // Start places are used row by row, so only as many as the first stage fills are spread over the whole map.
    const ground = cornerGround("wilds", sideTiles, Math.min(...world.stages));
    samples.push(...(await runSession({ ...world, topology, ground, nodeFlags: NODE_FLAGS })));
  }
  return samples;
}

export async function calibrate(topology: Model["topology"], progress: (text: string) => void): Promise<Model> {
  const samples = await measureWorlds(topology, progress);
  const doubts = [...new Set(samples.flatMap((sample) => sample.doubts))];
  return { topology, machine: describeMachine(), doubts, ...fit(topology, samples) };
}
