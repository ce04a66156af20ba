<script lang="ts">
import type { Pen } from "../art/brush.ts";
import { FieldPainter } from "./field-painter.ts";
import { MODE_LOOKS } from "./looks.ts";
import type { NetworkSliders } from "./network-sliders.ts";
import { paintRoutes, ROUTES_SIZE } from "./route-painter.ts";
import type { LabScene } from "./scenes.ts";
import type { Sample, Trial } from "./trial.ts";

interface Props {
  scene: LabScene;
  trial: Trial;
  sliders: NetworkSliders;
  /** Changes whenever the trial has moved on. */
  clockMs: number;
  latest: Sample | undefined;
}

const { scene, trial, sliders, clockMs, latest }: Props = $props();
const look = $derived(MODE_LOOKS[trial.mode]);
let cssWidth = $state(0);
/** Whole pixels to a tile keep the ground sharp. */
const tilePx = $derived(Math.max(8, Math.ceil((cssWidth * devicePixelRatio) / scene.map.width)));

function penOf(canvas: HTMLCanvasElement, shape: { width: number; height: number }): Pen {
  canvas.width = tilePx * scene.map.width;
  canvas.height = Math.round((canvas.width * shape.height) / shape.width);
  return canvas.getContext("2d") as Pen;
}

function field(canvas: HTMLCanvasElement): void {
  const painter = new FieldPainter(penOf(canvas, scene.map), scene.map);
  $effect(() => {
    void clockMs;
    painter.paint(trial.field());
  });
}

function routes(canvas: HTMLCanvasElement): void {
  const pen = penOf(canvas, ROUTES_SIZE);
  $effect(() => {
    void clockMs;
    paintRoutes(pen, trial.routes(), sliders);
  });
}
</script>

<section class="panel" aria-label={look.title} style:--mode={look.colour} bind:clientWidth={cssWidth}>
  <header>
    <h2>{look.title}</h2>
    <p>{scene.gists[trial.mode]}</p>
  </header>
  <canvas {@attach field}>The field as a spectator at site A sees it.</canvas>
  <canvas {@attach routes}>Packets between the players, the two proxies and the server.</canvas>
  <dl>
    {#each scene.readings as { key, title, unit, digits } (key)}
      <div class={{ alarm: key === "duplicates" && latest?.duplicates }}>
        <dt>{title}</dt>
        <dd>{latest?.[key]?.toFixed(digits) ?? "–"} <small>{unit}</small></dd>
      </div>
    {/each}
  </dl>
</section>

<style>
section {
  display: grid;
  grid-row: span 4;
  grid-template-rows: subgrid;
  grid-template-columns: minmax(0, 1fr);
  gap: 0;
  overflow: hidden;
  border-top: 4px solid var(--mode);
  background: #1b2440;
}

header {
  padding: 7px 12px 8px;
}

h2 {
  color: var(--mode);
  font-size: 19px;
}

p,
dt,
small {
  color: var(--muted);
  font-size: 13px;
  font-weight: 400;
}

canvas {
  width: 100%;
}

dl {
  display: grid;
  grid-template-columns: repeat(4, 1fr);
  padding: 6px 4px;
  border-top: 1px solid var(--edge);
  text-align: center;
}

dd {
  font-size: 20px;
  font-variant-numeric: tabular-nums;
  font-weight: 700;
}

.alarm dd {
  color: #ff8792;
}
</style>
