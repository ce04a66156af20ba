/** Why the machine may have distorted what was measured between two moments. An empty list means that it did not. */
import { cpus } from "node:os";
import { coresUsed, type Usage } from "./usage.ts";

const MOST_FOREIGN_CORES = 0.25;
const LEAST_IDLE_CORES = 0.05;

function idleCores(from: Usage, to: Usage): number {
  return (to.idleMs - from.idleMs) / (to.atMs - from.atMs);
}

/** For work that may fill the machine by itself. */
export function competition(from: Usage, to: Usage): string[] {
  const foreignCores = cpus().length - idleCores(from, to) - coresUsed([process.pid], from, to);
  return foreignCores > MOST_FOREIGN_CORES ? ["other programs were busy"] : [];
}

export function starvation(from: Usage, to: Usage): string[] {
  return [...competition(from, to), ...(idleCores(from, to) < LEAST_IDLE_CORES ? ["no core was idle"] : [])];
}
