import { join } from "node:path";
import { defineConfig } from "vitest/config";

/** These assert how long something takes, so each has the machine to itself. */
const ALONE = ["e2e/agreement.test.ts", "e2e/turn-delay.test.ts"];

const END_TO_END = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 20_000 } } };

export default defineConfig({
  test: {
    // The tests start the command hundreds of times, and this halves the cost of a start.
    env: { NODE_COMPILE_CACHE: join(import.meta.dirname, "node_modules/.cache/compiled") },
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
