import { describeViolation, type Stage } from "../src/index.ts";
import { finish, shipped } from "./shipped.ts";

// biome-ignore lint/suspicious/noExplicitAny: breaking a core means reaching past its public face
export type Insides = any;

export function simulations(stage: Stage): Insides[] {
  return stage.servers.map(({ core }) => (core as Insides).simulation);
}

/** Replaces a method by `instead`, which gets the real one first. */
export function tamper(target: Insides, method: string, instead: (real: Insides, ...args: Insides[]) => unknown): void {
  const real = target[method].bind(target);
  target[method] = (...args: unknown[]) => instead(real, ...args);
}

export function reportsOf(name: string, overrides: Record<string, unknown>, breakCore: (stage: Stage) => void): string {
  const experiment = shipped(name, overrides);
  breakCore(experiment.stage);
  return finish(experiment).violations.map(describeViolation).join("\n");
}
