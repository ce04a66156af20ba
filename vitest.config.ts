import { basename, join } from "node:path";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** These assert how long something takes, so each has the machine to itself. */
const ALONE = ["e2e/agreement.test.ts", "e2e/hit-delay.test.ts", "e2e/turn-delay.test.ts"];

/**
 * The longest files start first, so that none runs on by itself at the end; a new machine has no timings to go by.
 * `page` comes after `players`, since three files with browsers would want more than two cores.
 */
const LONGEST = ["targets", "namespaces", "match", "players", "page"];

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number =>
      LONGEST.toReversed().indexOf(basename(moduleId, ".test.ts"));
    return (await super.sort(files)).toSorted((a, b) => rank(b) - rank(a));
  }
}

const END_TO_END = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 20_000 } } };

export default defineConfig({
  // As in a module that the command loads.
  resolve: {
    alias: [{ find: /^nearfield\/(\w+)$/, replacement: join(import.meta.dirname, "apps/library/src/$1.ts") }],
  },
  test: {
    // The tests start the command hundreds of times, and this halves the cost of a start.
    env: { NODE_COMPILE_CACHE: join(import.meta.dirname, "node_modules/.cache/compiled") },
    sequence: { sequencer: LongestFirst },
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["{apps,libs}/*/test/**/*.test.ts", "scripts/test/*.test.ts"],
          maxWorkers: "100%",
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      {
        extends: true,
        test: {
          ...END_TO_END,
          name: "e2e",
          include: ["e2e/*.test.ts"],
          exclude: ALONE,
          // They mostly wait for the game's clock.
          maxWorkers: 3,
          sequence: { groupOrder: 1 },
        },
      },
      {
        extends: true,
        test: { ...END_TO_END, name: "e2e-alone", include: ALONE, fileParallelism: false, sequence: { groupOrder: 2 } },
      },
    ],
  },
});
