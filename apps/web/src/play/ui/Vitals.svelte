<script lang="ts">
import { tuningOf, WEAPON_NAMES } from "@nearfield/games/battle";
import { portrait } from "../../art/portrait.ts";
import { POTION } from "../../art/props.ts";
import { teamLook } from "../../art/teams.ts";
import type { Hud } from "../hud.svelte.ts";
import { keyName } from "../input/bindings.ts";
import type { Match } from "../match.ts";
import { preferences } from "../preferences.svelte.ts";
import Drawing from "./Drawing.svelte";
import Icon from "./Icon.svelte";

interface Props {
  match: Match;
  self: NonNullable<Hud["self"]>;
  touch: boolean;
  battle: boolean;
}

const { match, self, touch, battle }: Props = $props();
const hud = $derived(match.hud);
const tuning = $derived(tuningOf(match.game));
const stats = $derived(tuning[self.className]);
const share = $derived(hud.health / stats.health);
</script>

<section class="panel" aria-label="Your avatar">
  <span class="portrait"><Drawing picture={portrait(self.className, self.team)} /></span>
  <div class="middle">
    <p><bdi style:color={teamLook(self.team).light}>{self.name}</bdi><span>{hud.score} points</span></p>
    {#if battle}
      <div class={["health", { low: share < 0.35 }]}>
        <meter class="unseen" aria-label="Health" max={stats.health} value={hud.health}></meter>
        <i style:scale="{share} 1"></i>
        <b>{hud.health} / {stats.health}</b>
      </div>
    {/if}
  </div>
  {#if battle && !touch}
    <span class="slot" title="Attack">
      <Icon name={WEAPON_NAMES[self.className]} />
      <i style:scale="1 {hud.cooldownLeftMs / stats.cooldownMs}"></i>
      <kbd>{keyName(preferences.bindings.attack)}</kbd>
    </span>
    <button
      class={["slot", { empty: hud.potions === 0 }]}
      type="button"
      aria-label="Drink a potion ({hud.potions} of {tuning.potionLimit})"
      onclick={() => match.drink()}
    >
      <Drawing picture={POTION} />
      <b>{hud.potions}</b>
      <kbd>{keyName(preferences.bindings.drink)}</kbd>
    </button>
  {/if}
</section>

<style>
section {
  display: flex;
  gap: 8px;
  align-items: center;
  padding: 6px 10px 6px 6px;
}

.portrait {
  width: clamp(38px, 7vh, 52px);
  height: clamp(38px, 7vh, 52px);
}

.middle {
  width: clamp(130px, 17vw, 220px);
}

p {
  display: flex;
  gap: 8px;
  justify-content: space-between;
  font-size: 13px;
  font-weight: 700;
  white-space: nowrap;
}

bdi {
  min-width: 0;
  text-overflow: ellipsis;
}

.health {
  position: relative;
  margin-top: 3px;
  overflow: hidden;
  border-radius: 7px;
  background: #0c111f;
  font-size: 13px;
  line-height: 20px;
  text-align: center;
}

i {
  position: absolute;
  inset: 0;
  background: linear-gradient(#36ad55, #1f843b);
  transform-origin: left bottom;
  transition: scale 0.1s linear;
}

.low i {
  background: linear-gradient(#f0563f, #c22f22);
}

b {
  position: relative;
}

.slot {
  position: relative;
  display: grid;
  grid-template: 100% / 100%;
  place-items: center;
  width: 46px;
  height: 46px;
  padding: 2px;
  border-radius: 10px;
  background: #3a4770;
  font-size: 22px;
}

.slot i {
  border-radius: 10px;
  background: #0c111fc0;
}

.slot b {
  position: absolute;
  right: 4px;
  bottom: 0;
  font-size: 14px;
}

.empty :global(canvas) {
  opacity: 0.3;
}

kbd {
  position: absolute;
  top: -13px;
  font-size: 10px;
}
</style>
