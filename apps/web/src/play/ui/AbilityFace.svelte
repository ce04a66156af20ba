<script lang="ts">
import type { AbilitySlot } from "../kit.ts";
import Drawing from "./Drawing.svelte";

const { slot }: { slot: AbilitySlot } = $props();
const { picture, verb } = $derived(slot.skin);
const spent = $derived(slot.stock ? slot.stock.count === 0 : !slot.ready);
</script>

<span class={{ spent }}>
  {#if picture}
    <Drawing {picture} />
  {:else}
    {verb}
  {/if}
</span>
{#if slot.stock}
  <b>{slot.stock.count}</b>
{/if}

<style>
span {
  display: grid;
  grid-template: 100% / 100%;
  place-items: center;
  width: 100%;
  height: 100%;
  overflow: hidden;
  font-size: 12px;
  line-height: 1;
  overflow-wrap: anywhere;
}

.spent {
  opacity: 0.35;
}

b {
  position: absolute;
  right: var(--count-inset, 4px);
  bottom: calc(var(--count-inset, 4px) - 4px);
  font-size: 14px;
}
</style>
