<script lang="ts">
import { MODES } from "@nearfield/rules";
import { onMount } from "svelte";
import Legend from "./Legend.svelte";
import LivePlot from "./LivePlot.svelte";
import ModePanel from "./ModePanel.svelte";
import type { NetworkSliders } from "./network-sliders.ts";
import { type LabScene, SCENES } from "./scenes.ts";
import type { Sample, Trial } from "./trial.ts";

const MAX_SEED = 0xffff_ffff;
/** After a hidden tab or a slow frame, virtual time falls behind instead of leaping. */
const LONGEST_STEP_MS = 100;
const SLOW_MOTION = 0.25;
const SLIDERS = [
  { key: "serverMs", label: "Round trip to the server", unit: "ms", max: 500, step: 10 },
  { key: "peerMs", label: "Round trip between proxies", unit: "ms", max: 500, step: 10 },
  { key: "lossPercent", label: "Packet loss", unit: "%", max: 20, step: 1 },
] as const;

/** About the round trips of players in Singapore and Tokyo with a server in Virginia. */
const sliders: { -readonly [Key in keyof NetworkSliders]: number } = $state({
  serverMs: 200,
  peerMs: 70,
  lossPercent: 0,
});
let scene: LabScene = $state.raw(SCENES.race);
let seed = $state(1);
/** The field may hold a number that was never submitted, or none. */
let startedSeed = 1;
let paused = $state(matchMedia("(prefers-reduced-motion: reduce)").matches);
let slow = $state(false);
let clockMs = $state(0);
let trials: Trial[] = $state.raw([]);
let samples: Sample[] = $state.raw([]);

function restart(withSeed: number): void {
  trials = MODES.map((mode) => new scene.Trial(mode, withSeed, sliders));
  startedSeed = withSeed;
  clockMs = 0;
  samples = trials.flatMap((trial) => trial.samples);
}

function show(chosen: LabScene): void {
  scene = chosen;
  restart(startedSeed);
}

function submit(event: SubmitEvent): void {
  event.preventDefault();
  restart(seed);
}

function advance(ms: number): void {
  for (const trial of trials) trial.runFor(ms);
  clockMs += ms;
  if (trials.at(-1)?.samples.at(-1) !== samples.at(-1)) samples = trials.flatMap((trial) => trial.samples);
  if (trials.some(({ done }) => done)) paused = true;
}

function changeSliders(key: keyof NetworkSliders, value: number): void {
  sliders[key] = value;
  for (const trial of trials) trial.setSliders(sliders);
}

onMount(() => {
  restart(seed);
  let lastMs: number | undefined;
  let request = requestAnimationFrame(function frame(nowMs) {
    if (!paused) advance(Math.min(LONGEST_STEP_MS, nowMs - (lastMs ?? nowMs)) * (slow ? SLOW_MOTION : 1));
    lastMs = nowMs;
    request = requestAnimationFrame(frame);
  });
  return () => cancelAnimationFrame(request);
});
</script>

<main>
  <header>
    <h1>Nearfield lab</h1>
    <p>One scene under three kinds of authority. The game's own code runs here, on a simulated network.</p>
    <div class="scenes" role="radiogroup" aria-label="Scene">
      {#each Object.values(SCENES) as choice (choice.title)}
        <label>
          <input type="radio" name="scene" checked={choice === scene} onchange={() => show(choice)}>
          {choice.title}
        </label>
      {/each}
    </div>
    <a href="/">Play the game</a>
  </header>

  <form class="panel" onsubmit={submit}>
    {#each SLIDERS as { key, label, unit, max, step } (key)}
      <div class="slider">
        <label for={key}>{label}</label>
        <b>{sliders[key]} {unit}</b>
        <input
          id={key}
          type="range"
          min="0"
          {max}
          {step}
          value={sliders[key]}
          oninput={({ currentTarget }) => changeSliders(key, currentTarget.valueAsNumber)}
        >
      </div>
    {/each}
    <div class="buttons">
      <span role="timer">{(clockMs / 1000).toFixed(1)} s</span>
      <button class="pause" type="button" onclick={() => (paused = !paused)}>{paused ? "Resume" : "Pause"}</button>
      <label><input type="checkbox" bind:checked={slow}> Slow motion</label>
      <label>Seed <input type="number" min="0" max={MAX_SEED} required bind:value={seed}></label>
      <button type="submit">Restart</button>
    </div>
  </form>

  <div class="modes">
    {#each trials as trial (trial)}
      <ModePanel {scene} {trial} {sliders} {clockMs} latest={samples.findLast(({ mode }) => mode === trial.mode)} />
    {/each}
  </div>
  <Legend fighting={scene === SCENES.fight} />
  <div class="plots">
    {#each scene.readings as reading (reading.key)}
      <LivePlot {reading} {samples} />
    {/each}
  </div>
</main>

<style>
main {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 10px;
  max-width: 1720px;
  margin: auto;
  padding: 10px 16px;
}

header {
  display: flex;
  flex-wrap: wrap;
  gap: 2px 16px;
  align-items: baseline;
}

h1 {
  color: var(--gold);
  font-size: 24px;
}

header p {
  flex: 1 1 300px;
  color: var(--muted);
}

.scenes {
  display: flex;
  gap: 12px;
  accent-color: var(--gold);
  font-weight: 700;
}

a {
  color: var(--text);
}

form {
  display: flex;
  flex-wrap: wrap;
  gap: 8px 24px;
  padding: 7px 14px;
  accent-color: var(--gold);
  font-size: 14px;
}

.slider {
  display: grid;
  flex: 1 1 240px;
  grid-template-columns: 1fr auto;
}

.slider input {
  grid-column: span 2;
  margin-inline: 0;
}

.buttons {
  display: flex;
  flex-wrap: wrap;
  gap: 6px 12px;
  align-items: center;
}

[role="timer"] {
  min-width: 3.6em;
  color: var(--muted);
  font-variant-numeric: tabular-nums;
  text-align: right;
}

.pause {
  min-width: 6.2em;
}

input[type="number"] {
  width: 5em;
  padding: 5px 8px;
  border: 2px solid var(--edge);
  border-radius: 9px;
  background: #0c111f;
}

.modes {
  display: grid;
  grid-template-columns: repeat(3, 1fr);
  gap: 12px;
}

.plots {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(100%, 290px), 1fr));
  gap: 8px 16px;
}

@media (max-width: 900px) {
  .modes {
    grid-template-columns: 1fr;
  }
}
</style>
