<script lang="ts">
import { MODES } from "@nearfield/rules";
import * as Plot from "@observablehq/plot";
import { MODE_LOOKS } from "./looks.ts";
import type { Reading } from "./readings.ts";
import { HISTORY_MS, type Sample } from "./trial.ts";

const { reading, samples }: { reading: Reading; samples: readonly Sample[] } = $props();
let width = $state(300);

function draw(holder: HTMLElement): void {
  const { key, leastTop } = reading;
  const endMs = Math.max(HISTORY_MS, samples.at(-1)?.atMs ?? 0);
  const top = Math.max(leastTop, ...samples.map((sample) => sample[key] ?? 0));
  // Last on top, so that a broken line shows over a solid one where they coincide.
  const curves = MODES.toReversed().map((mode) =>
    Plot.line(
      samples.filter((sample) => sample.mode === mode),
      {
        x: ({ atMs }: Sample) => atMs / 1000,
        y: key,
        stroke: MODE_LOOKS[mode].colour,
        strokeDasharray: MODE_LOOKS[mode].dashes,
        strokeLinecap: "butt",
        strokeWidth: MODE_LOOKS[mode].widthPx,
      },
    ),
  );
  holder.replaceChildren(
    Plot.plot({
      width,
      height: 150,
      marginTop: 10,
      marginBottom: 22,
      marginRight: 16,
      marginLeft: 38,
      style: { fontFamily: "inherit", fontSize: "12px" },
      ariaLabel: `${reading.title} over time, in the three modes`,
      x: { domain: [(endMs - HISTORY_MS) / 1000, endMs / 1000], label: null, ticks: 4, tickFormat: (s) => `${s} s` },
      y: { domain: [0, top], nice: 4, ticks: 4, grid: true, label: null },
      marks: curves,
    }),
  );
}
</script>

<figure>
  <figcaption><b>{reading.title}</b> {[reading.unit, reading.meaning].filter(Boolean).join(" ")}</figcaption>
  <div bind:clientWidth={width} {@attach draw}></div>
</figure>

<style>
figure {
  min-width: 0;
  margin: 0;
  color: var(--muted);
  font-size: 13px;
}

b {
  color: var(--text);
}
</style>
