<script lang="ts">
import { tuningOf, WEAPON_NAMES } from "@nearfield/games/battle";
import { POTION } from "../../art/props.ts";
import type { Match } from "../match.ts";
import Drawing from "./Drawing.svelte";
import Icon from "./Icon.svelte";
import Stick from "./Stick.svelte";

const { match }: { match: Match } = $props();
const { hud, pilot } = $derived(match);
const className = $derived(hud.self?.className ?? "warrior");
const stats = $derived(tuningOf(match.game)[className]);
</script>

<div class="walk">
  <Stick label="Walk" moved={(angle) => pilot.steer(angle, performance.now())} />
</div>
{#if hud.self && match.game.settings.rules === "battle"}
  <div class="attack">
    <Stick
      label="Attack"
      moved={(angle, held) => pilot.holdFire(held ? (angle ?? "nearest") : undefined, performance.now())}
    >
      <span style:--left="{hud.cooldownLeftMs / stats.cooldownMs}turn"><Icon name={WEAPON_NAMES[className]} /></span>
    </Stick>
  </div>
  <!-- A second finger makes no click, so the press itself drinks. -->
  <button
    class={["panel", { empty: hud.potions === 0 }]}
    type="button"
    aria-label="Drink a potion ({hud.potions})"
    onpointerdown={() => match.drink()}
  >
    <Drawing picture={POTION} />
    <b>{hud.potions}</b>
  </button>
{/if}

<style>
div,
button {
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

button {
  right: 142px;
  width: 56px;
  height: 56px;
  padding: 5px;
  border-radius: 50%;
  touch-action: none;
}

b {
  position: absolute;
  right: 7px;
  bottom: 3px;
}

.empty {
  opacity: 0.6;
}
</style>
