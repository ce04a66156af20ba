<script lang="ts">
import { ABILITY_ACTIONS, type Action, keyName } from "../input/bindings.ts";
import type { Kit } from "../kit.ts";
import { preferences } from "../preferences.svelte.ts";

const { touch, text, kit }: { touch: boolean; text: string; kit: Kit } = $props();
const SHOWN_MS = 15_000;
const key = (action: Action): string => keyName(preferences.bindings[action]);

function dismiss(): void {
  preferences.general.hinted = true;
}

$effect(() => {
  const timer = setTimeout(dismiss, SHOWN_MS);
  return () => clearTimeout(timer);
});
</script>

<aside class="panel" aria-label="How to play">
  <div>
    <strong>{text}</strong>
    {#if touch}
      <p>The left stick walks.{kit.weapon ? " Hold the right one to attack, or drag it to aim." : ""}</p>
    {:else}
      <p>
        <span>Walk: click or <kbd>{key("up")} {key("left")} {key("down")} {key("right")}</kbd></span>
        {#if kit.weapon}
          <span>Attack: right click or <kbd>{key("attack")}</kbd></span>
        {/if}
        {#each ABILITY_ACTIONS.slice(0, kit.abilities.length) as action, index (action)}
          <span>{kit.abilities[index]?.skin.verb}: <kbd>{key(action)}</kbd></span>
        {/each}
      </p>
    {/if}
  </div>
  <button type="button" onclick={dismiss}>Got it</button>
</aside>

<style>
aside {
  display: flex;
  gap: 12px;
  align-items: center;
  max-width: clamp(340px, 100vw - 440px, 600px);
  margin-bottom: 8px;
  padding: 8px 10px 9px 14px;
  font-size: 13px;
}

strong {
  color: var(--gold);
}

p {
  display: flex;
  flex-wrap: wrap;
  gap: 4px 14px;
  margin-top: 3px;
}

button {
  flex: none;
}

/* Low enough to leave the player's avatar in sight. */
@media (max-height: 460px) {
  aside {
    max-width: max(340px, 100vw - 300px);
    margin-bottom: 0;
    padding: 3px 6px 4px 10px;
    font-size: 11px;
  }

  p {
    margin-top: 0;
  }
}
</style>
