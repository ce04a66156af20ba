<script lang="ts">
import type { CensusView } from "@nearfield/control/admin-view";
import Choice from "./Choice.svelte";
import { edgesOf, squaresOf } from "./region-shapes.ts";

/** Each colour stands for its count and up. The scale is fixed, so that a colour means the same from minute to minute. */
const STEPS = { avatars: [1, 2, 4, 8, 16, 32], subscribers: [1, 2, 3, 5, 9, 17] };
const COLOURS = ["#27497f", "#20758e", "#2a9d84", "#7fc45a", "#e9d24b", "#ff9a3d"];
/** Past this many regions along a side, a number no longer fits in one. */
const NUMBERED_SIDE = 16;
const MOVES: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

const { census, proxy }: { census: CensusView; proxy: number | undefined } = $props();
let measure: keyof typeof STEPS = $state("avatars");
let pointed: number | undefined = $state();
let picture: SVGSVGElement;

const { columns, owners, regions, servers, proxies } = $derived(census);
const rows = $derived(owners.length / columns);
const side = $derived(Math.max(columns, rows));
const isLost = (region: number): boolean => servers[owners[region] ?? 0]?.process === null;
const counted = $derived(
  regions
    .map((entry) => {
      const count = measure === "avatars" ? entry.avatars : entry.subscribers.length;
      return { region: entry.region, count, step: STEPS[measure].findLastIndex((least) => count >= least) };
    })
    .filter(({ region, count }) => count > 0 && !isLost(region)),
);
const held = $derived.by(() => {
  const holds = owners.map(() => false);
  for (const { region, subscribers } of regions) holds[region] = proxy !== undefined && subscribers.includes(proxy);
  return holds;
});
const chosen = $derived(pointed !== undefined && pointed < owners.length ? pointed : undefined);
const { avatars, subscribers } = $derived(
  regions.find(({ region }) => region === chosen) ?? { avatars: 0, subscribers: [] },
);

function squaresIn(step: number): string {
  return squaresOf(
    counted.filter((entry) => entry.step === step).map(({ region }) => region),
    columns,
  );
}

function nameOf(id: number): string {
  return proxies.find((entry) => entry.id === id)?.name ?? `proxy ${id}`;
}

function pointAt(x: number, y: number): void {
  const within = (value: number, size: number): number => Math.min(size - 1, Math.max(0, Math.floor(value)));
  pointed = within(y, rows) * columns + within(x, columns);
}

function follow({ clientX, clientY }: MouseEvent): void {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM()?.inverse());
  pointAt(x, y);
}

function nudge(event: KeyboardEvent): void {
  const move = MOVES[event.key];
  if (!move) return;
  event.preventDefault();
  const from = chosen ?? 0;
  pointAt((from % columns) + move[0], Math.floor(from / columns) + move[1]);
}
</script>

<section class="panel">
  <div class="top">
    <h2>Regions <span class="note">{columns} × {rows}</span></h2>
    <Choice
      label="Colour by"
      values={["avatars", "subscribers"] as const}
      chosen={measure}
      choose={(value) => (measure = value)}
    />
  </div>

  <button
    type="button"
    aria-label="Region map. Arrow keys choose a region."
    onpointermove={follow}
    onpointerdown={follow}
    onkeydown={nudge}
  >
    <svg bind:this={picture} viewBox="0 0 {columns} {rows}" aria-hidden="true">
      <pattern
        id="lost"
        width={side / 40}
        height={side / 40}
        patternUnits="userSpaceOnUse"
        patternTransform="rotate(45)"
      >
        <rect width={side / 40} height={side / 40} fill="#4a1620" />
        <rect width={side / 100} height={side / 40} fill="#d8485c" />
      </pattern>
      <rect width={columns} height={rows} fill="#0c111f" />
      <path
        fill="#ff7ad926"
        d={squaresOf(
          [...held.keys()].filter((region) => held[region]),
          columns,
        )}
      />
      {#each COLOURS as fill, index (fill)}
        <path {fill} d={squaresIn(index)} />
      {/each}
      <path fill="url(#lost)" d={squaresOf([...owners.keys()].filter(isLost), columns)} />
      {#if side <= NUMBERED_SIDE}
        <path class="grid" d={edgesOf([...owners.keys()], columns, -1)} />
        {#each counted as { region, count, step } (region)}
          <text
            x={(region % columns) + 0.5}
            y={Math.floor(region / columns) + 0.5}
            font-size={Math.min(0.55, side / 22)}
            fill={step < 2 ? "#f4f6fb" : "#0c111f"}
          >
            {count}
          </text>
        {/each}
      {/if}
      {#if census.topology === "regional"}
        <path class="border" d={edgesOf(owners, columns, -1)} />
      {/if}
      {#each servers.length <= NUMBERED_SIDE ? servers : [] as { id } (id)}
        {const first = $derived(owners.indexOf(id))}
        {#if first >= 0}
          <text
            class="owner"
            x={first % columns}
            y={Math.floor(first / columns)}
            dx="0.3em"
            dy="0.8em"
            font-size={side / 36}
          >
            S{id}
          </text>
        {/if}
      {/each}
      <path class="held" d={edgesOf(held, columns, false)} />
      <path class="chosen" d={squaresOf(chosen === undefined ? [] : [chosen], columns)} />
    </svg>
  </button>

  <ul class="note" aria-label="Legend">
    {#each STEPS[measure] as least, index (least)}
      <li><i style:background={COLOURS[index]}></i>{least}{STEPS[measure][index + 1] === least + 1 ? "" : "+"}</li>
    {/each}
    {#if census.topology === "regional"}
      <li><i class="line"></i>between servers (S)</li>
    {/if}
    {#if proxy !== undefined}
      <li><i class="line held"></i>held by <bdi>{nameOf(proxy)}</bdi></li>
    {/if}
  </ul>

  <p class="detail" role="status">
    {#if chosen === undefined}
      <span class="note">Point at a region for its avatars and subscribers. Choose a proxy to see what it holds.</span>
    {:else}
      <b>Region {chosen}</b>{census.topology === "regional" ? `, server ${owners[chosen]}` : ""}{isLost(chosen)
        ? " (down)"
        : ""}: {avatars}
      {avatars === 1 ? "avatar" : "avatars"}. Held by
      {#each subscribers.toSorted((a, b) => a - b) as id, index (id)}
        {index > 0 ? ", " : ""}<bdi>{nameOf(id)}</bdi>
      {:else}
        no proxy
      {/each}.
    {/if}
  </p>
</section>

<style>
.top {
  display: grid;
  grid-template-columns: 1fr 190px;
  align-items: center;
}

h2 span {
  font-weight: 400;
}

button,
button:hover {
  padding: 0;
  border-radius: 0;
  background: none;
  cursor: crosshair;
}

svg {
  display: block;
  width: 100%;
  max-height: 430px;
  overflow: visible;
}

text {
  text-anchor: middle;
  dominant-baseline: central;
}

.owner {
  fill: var(--text);
  stroke: #0c111f;
  stroke-width: 0.25em;
  paint-order: stroke;
  text-anchor: start;
}

.grid,
.border,
.held,
.chosen {
  fill: none;
  stroke-linecap: square;
  vector-effect: non-scaling-stroke;
}

.grid {
  stroke: #ffffff1a;
}

.border {
  stroke: var(--muted);
  stroke-width: 1.5;
}

.held {
  stroke: #ff7ad9;
  stroke-width: 2.5;
}

.chosen {
  stroke: #fff;
  stroke-width: 3;
}

ul {
  display: flex;
  flex-wrap: wrap;
  gap: 2px 10px;
}

li {
  display: flex;
  gap: 4px;
  align-items: center;
}

i {
  width: 12px;
  height: 12px;
  border-radius: 2px;
}

i.line {
  height: 2px;
  background: var(--muted);
}

i.held {
  background: #ff7ad9;
}

.detail {
  min-height: 2.6em;
  font-size: 14px;
}
</style>
