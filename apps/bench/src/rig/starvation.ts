import { cpus } from "node:os";
import { coresUsed, type Usage } from "./usage.ts";

const MOST_FOREIGN_CORES = 0.25;
const LEAST_IDLE_CORES = 0.05;

/** Why the machine may have distorted what was measured between two moments. Empty if it did not. */
export function starvation(from: Usage, to: Usage): string[] {
  const idleCores = (to.idleMs - from.idleMs) / (to.atMs - from.atMs);
  const foreignCores = cpus().length - idleCores - coresUsed([process.pid], from, to);
  return [
    ...(foreignCores > MOST_FOREIGN_CORES ? ["other programs were busy"] : []),
    ...(idleCores < LEAST_IDLE_CORES ? ["no core was idle"] : []),
  ];
}
