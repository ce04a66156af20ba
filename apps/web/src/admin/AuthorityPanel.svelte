<script lang="ts">
import type { MatchSummary } from "@nearfield/control/admin-view";
import { MODES } from "@nearfield/rules";
import type { AdminClient } from "./admin-client.svelte.ts";
import Choice from "./Choice.svelte";
import { cellNamed, changedCells } from "./cells.ts";

const { adminClient, view }: { adminClient: AdminClient; view: MatchSummary } = $props();
const changed = $derived(changedCells(view));
</script>

<section class="panel">
  <h2>Authority</h2>
  <div class="mode">
    <Choice label="Mode" values={MODES} chosen={view.mode} marked choose={(mode) => adminClient.setMode(mode)} />
  </div>
  <div class="cells">
    {#each Object.keys(view.authority) as cell (cell)}
      {const { label, values } = $derived(cellNamed(cell))}
      <span>{label}</span>
      <Choice
        {label}
        {values}
        chosen={view.authority[cell] ?? ""}
        marked={changed.includes(cell)}
        choose={(value) => adminClient.setCell(cell, value)}
      />
    {/each}
  </div>
  <p class="note">
    A change reaches everyone in play at once. A gold cell differs from the mode; choose a mode to reset.
    {#if adminClient.census?.topology === "replicated"}
      Here the server is each player's own proxy, and it grants no leases.
    {/if}
  </p>
</section>

<style>
.mode {
  font-size: 18px;
}

.cells {
  display: grid;
  grid-template-columns: auto minmax(190px, 62%);
  gap: 3px 8px;
  align-items: center;
  font-size: 14px;
}
</style>
