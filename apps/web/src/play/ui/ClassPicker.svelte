<script lang="ts">
import { type BattleTuning, CLASS_NAMES, type ClassName } from "@nearfield/games/battle";
import { portrait } from "../../art/portrait.ts";
import Drawing from "./Drawing.svelte";

let {
  chosen = $bindable(),
  team,
  armed,
  tuning,
}: { chosen: string; team: number; armed: boolean; tuning: BattleTuning } = $props();

const BLURBS: Record<ClassName, string> = {
  warrior: "Tough, and deadly up close",
  archer: "Fast arrows from far away",
  mage: "Bolts that chase their target",
};
const STATS = [
  ["Health", "health"],
  ["Damage", "damage"],
  ["Range", "rangeTiles"],
] as const;
const best = (stat: (typeof STATS)[number][1]): number => Math.max(...CLASS_NAMES.map((name) => tuning[name][stat]));
</script>

<div class="classes" role="radiogroup" aria-label="Class">
  {#each CLASS_NAMES as name (name)}
    <label class={{ chosen: chosen === name }}>
      <input class="unseen" type="radio" name="class" value={name} bind:group={chosen}>
      <span class="portrait"><Drawing picture={portrait(name, team)} /></span>
      <strong>{name}</strong>
      {#if armed}
        <small>{BLURBS[name]}</small>
        <span class="stats" aria-hidden="true">
          {#each STATS as [title, stat] (stat)}
            {title}<i style:--share="{(tuning[name][stat] / best(stat)) * 100}%"></i>
          {/each}
        </span>
      {/if}
    </label>
  {/each}
</div>

<style>
.classes {
  display: grid;
  grid-template-columns: repeat(3, 1fr);
  gap: 10px;
}

label {
  position: relative;
  display: grid;
  gap: 3px;
  grid-template-rows: auto auto 1fr;
  padding: 8px 10px 10px;
  border: 2px solid transparent;
  border-radius: 12px;
  background: var(--raised);
  text-align: center;
  cursor: pointer;
}

label:hover {
  border-color: var(--edge);
}

label.chosen {
  border-color: var(--gold);
  background: radial-gradient(circle at 50% 28%, #6579b4, #33416b 65%);
}

.portrait {
  height: clamp(52px, 14vh, 108px);
}

strong {
  font-size: 17px;
  text-transform: capitalize;
}

small,
.stats {
  color: #cdd4e6;
  font-size: 12px;
}

.stats {
  display: grid;
  grid-template-columns: auto 1fr;
  gap: 0 6px;
  align-items: center;
  margin-top: 3px;
  font-size: 11px;
  text-align: left;
}

i {
  height: 5px;
  border-radius: 3px;
  background: linear-gradient(90deg, var(--gold) var(--share), #0c111f 0);
}

@media (max-height: 620px) {
  small,
  .stats {
    display: none;
  }
}
</style>
