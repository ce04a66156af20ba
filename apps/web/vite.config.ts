import { svelte } from "@sveltejs/vite-plugin-svelte";
import { type BuildEnvironmentOptions, defineConfig } from "vite";

/** Each has a pass of its own. In one, the modules that they share with the page would bring their exports to every player. */
const LATER_PASSES: Record<string, BuildEnvironmentOptions> = {
  lab: { emptyOutDir: false, rolldownOptions: { input: { lab: "lab/index.html" } } },
  game: {
    emptyOutDir: false,
    rolldownOptions: {
      input: "src/game-library.ts",
      preserveEntrySignatures: "strict",
      // The world points a game's imports at this name.
      output: { entryFileNames: "nearfield-game.js" },
    },
  },
};

export default defineConfig(({ mode }) => ({
  plugins: [svelte()],
  build: { target: "es2023", chunkSizeWarningLimit: 900, ...LATER_PASSES[mode] },
}));
