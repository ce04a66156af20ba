<script lang="ts">
import type { Match } from "../match.ts";
import AbilityFace from "./AbilityFace.svelte";
import Icon from "./Icon.svelte";
import Stick from "./Stick.svelte";

const { match }: { match: Match } = $props();
const { hud, pilot, skin } = $derived(match);
const { weapon, armed, abilities } = $derived(hud.kit);
</script>

<div class="walk">
  <Stick label="Walk" moved={(angle) => pilot.steer(angle, performance.now())} />
</div>
{#if weapon}
  <div class="attack">
    <Stick
      label="Attack"
      moved={(angle, held) => pilot.holdFire(held ? (angle ?? "nearest") : undefined, performance.now())}
    >
      <span style:--left="{armed ? hud.cooldownLeftMs / weapon.cooldownMs : 1}turn">
        <Icon path={skin.weapon(weapon.name).icon} />
      </span>
    </Stick>
  </div>
{/if}
<div class={["abilities", { beside: weapon }]}>
  {#each abilities as slot, index (index)}
    <!-- A second finger makes no click, so the press itself acts. -->
    <button
      class="panel"
      type="button"
      aria-label={slot.skin.title + (slot.stock ? ` (${slot.stock.count})` : "")}
      onpointerdown={() => match.act(index)}
    >
      <AbilityFace {slot} />
    </button>
  {/each}
</div>

<style>
div {
  position: absolute;
  bottom: var(--thumbs-above, 14px);
}

.walk {
  left: 14px;
}

.attack {
  right: 8px;
}

span {
  display: grid;
  place-items: center;
  height: 100%;
  border-radius: 50%;
  background: conic-gradient(#141b2d90 var(--left), transparent 0), linear-gradient(#ffdf6b, #ffb92e);
  color: #3a2400;
  font-size: 28px;
}

.abilities {
  right: 14px;
  display: flex;
  flex-direction: column-reverse;
  gap: 6px;
}

.beside {
  right: 142px;
}

button {
  --count-inset: 7px;
  position: relative;
  width: 56px;
  height: 56px;
  padding: 5px;
  border-radius: 50%;
  touch-action: none;
}
</style>
