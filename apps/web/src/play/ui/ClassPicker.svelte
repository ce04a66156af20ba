<script lang="ts">
import type { Skin } from "../../skins/skin.ts";
import Drawing from "./Drawing.svelte";

interface Props {
  /** One that this game lacks stands for its first. */
  chosen: string;
  classes: readonly string[];
  team: number;
  skin: Skin;
}

let { chosen = $bindable(), classes, team, skin }: Props = $props();
const current = $derived(classes.includes(chosen) ? chosen : classes[0]);
</script>

<div class={["classes", { many: classes.length > 3 }]} role="radiogroup" aria-label="Class">
  {#each classes as name (name)}
    {const card = $derived(skin.card?.(name))}
    <label class={{ chosen: current === name }}>
      <input
        class="unseen"
        type="radio"
        name="class"
        value={name}
        checked={current === name}
        onchange={() => (chosen = name)}
      >
      <span class="portrait"><Drawing picture={skin.portrait({ className: name, team })} /></span>
      <strong>{name}</strong>
      {#if card}
        <small>{card.blurb}</small>
        <span class="stats" aria-hidden="true">
          {#each card.stats as [title, share] (title)}
            {title}<i style:--share="{share * 100}%"></i>
          {/each}
        </span>
      {/if}
    </label>
  {/each}
</div>

<style>
.classes {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(26%, 1fr));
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

.many .portrait {
  height: 40px;
}

strong {
  font-size: 17px;
  text-transform: capitalize;
  overflow-wrap: anywhere;
}

.many strong {
  font-size: 14px;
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
