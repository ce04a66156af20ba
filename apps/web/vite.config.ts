import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

export default defineConfig(({ mode }) => ({
  plugins: [svelte()],
  build: {
    target: "es2023",
    chunkSizeWarningLimit: 900,
    // The lab has a second pass. In one, the modules that both pages use would bring the lab's exports to every player.
    ...(mode === "lab" ? { emptyOutDir: false, rolldownOptions: { input: { lab: "lab/index.html" } } } : {}),
  },
}));
