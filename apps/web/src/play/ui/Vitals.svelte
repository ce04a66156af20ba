<script lang="ts">
import { teamLook } from "../../art/teams.ts";
import type { Hud } from "../hud.svelte.ts";
import { ABILITY_ACTIONS, keyName } from "../input/bindings.ts";
import type { Match } from "../match.ts";
import { preferences } from "../preferences.svelte.ts";
import AbilityFace from "./AbilityFace.svelte";
import Drawing from "./Drawing.svelte";
import Icon from "./Icon.svelte";

interface Props {
  match: Match;
  self: NonNullable<Hud["self"]>;
  touch: boolean;
}

const { match, self, touch }: Props = $props();
const { hud, skin } = $derived(match);
const { gauge, kit } = $derived(hud);
const share = $derived(gauge ? gauge.value / gauge.max : 0);
</script>

<section class="panel" aria-label="Your avatar">
  <span class="portrait"><Drawing picture={skin.portrait({ ...self, color: hud.color })} /></span>
  <div class="middle">
    <p><bdi style:color={teamLook(self.team).light}>{self.name}</bdi><span>{hud.score} points</span></p>
    {#if hud.label}
      <p class="word"><bdi>{hud.label}</bdi></p>
    {/if}
    {#if gauge}
      <div class={["gauge", { low: gauge.alarming }]}>
        <meter class="unseen" aria-label={gauge.name} max={gauge.max} value={gauge.value}></meter>
        <i style:scale="{share} 1"></i>
        <b>{gauge.text}</b>
      </div>
    {/if}
  </div>
  {#if !touch}
    {#if kit.weapon}
      <span class="slot" title="Attack">
        <Icon path={skin.weapon(kit.weapon.name).icon} />
        <i style:scale="1 {kit.armed ? hud.cooldownLeftMs / kit.weapon.cooldownMs : 1}"></i>
        <kbd>{keyName(preferences.bindings.attack)}</kbd>
      </span>
    {/if}
    {#each kit.abilities as slot, index (index)}
      {const action = $derived(ABILITY_ACTIONS[index])}
      <button
        class="slot"
        type="button"
        aria-label={slot.skin.title + (slot.stock ? ` (${slot.stock.count} of ${slot.stock.limit})` : "")}
        onclick={() => match.act(index)}
      >
        <AbilityFace {slot} />
        {#if action}
          <kbd>{keyName(preferences.bindings[action])}</kbd>
        {/if}
      </button>
    {/each}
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

.word {
  color: var(--gold);
}

.gauge {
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

kbd {
  position: absolute;
  top: -13px;
  font-size: 10px;
}
</style>
