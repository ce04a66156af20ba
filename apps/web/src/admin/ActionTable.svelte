<script lang="ts" generics="Row">
import type { Snippet } from "svelte";
import { keepPlaces, type Place } from "./places.ts";

/** For this long after a pointer has moved over the table or pressed it, no row moves. */
const HOLD_MS = 5000;

interface Props {
  label: string;
  /** Of the cells, each of which has its heading as `data-label` for a narrow screen. */
  headings: readonly string[];
  rows: readonly Row[];
  keyOf(row: Row): unknown;
  cells: Snippet<[Row]>;
  actions: Snippet<[Row]>;
}

const { label, headings, rows, keyOf, cells, actions }: Props = $props();
let held = $state(false);
let timer: ReturnType<typeof setTimeout> | undefined;
let shown: Place<Row>[] = [];
const places = $derived.by(() => {
  shown = keepPlaces(held ? shown : [], rows, keyOf);
  return shown;
});

function hold(): void {
  held = true;
  clearTimeout(timer);
  timer = setTimeout(() => (held = false), HOLD_MS);
}
</script>

<div>
  <table aria-label={label} onpointermove={hold} onpointerdown={hold}>
    <thead>
      <tr>
        {#each [...headings, "Actions"] as heading (heading)}
          <th scope="col">{heading}</th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each places as { row, gone } (keyOf(row))}
        <tr class={{ gone }}>
          {@render cells(row)}
          <td class="actions">
            <span class="buttons">{@render actions(row)}</span>
            {#if gone}
              <span class="word">gone</span>
            {/if}
          </td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
div {
  container-type: inline-size;
  max-height: 560px;
  overflow: auto;
}

table {
  width: 100%;
  border-collapse: collapse;
  font-size: 14px;
  text-align: left;
}

th {
  color: var(--muted);
  font-weight: 400;
}

table :global(:is(th, td)) {
  padding: 3px 10px 3px 0;
  overflow-wrap: anywhere;
}

table .actions {
  position: relative;
  width: 1%;
  padding-right: 0;
}

.buttons {
  display: flex;
  gap: 4px;
}

/* One width for all, so that none moves when Mute becomes Unmute. */
.buttons :global(button) {
  width: 74px;
  padding: 3px 0;
  white-space: nowrap;
}

.buttons :global(button:disabled) {
  opacity: 0.4;
  cursor: default;
}

.gone {
  opacity: 0.5;
}

.gone .buttons {
  visibility: hidden;
}

.word {
  position: absolute;
  top: 6px;
}

@container (width < 640px) {
  thead {
    display: none;
  }

  tr {
    display: grid;
    grid-template-columns: 2fr 3fr;
    padding: 6px 0;
    border-top: 1px solid var(--edge);
  }

  table :global(td) {
    padding-block: 1px;
  }

  table :global(td:first-child) {
    grid-column: 1 / -1;
    font-weight: 700;
  }

  table :global(td[data-label]::before) {
    color: var(--muted);
    content: attr(data-label) " ";
  }

  table .actions {
    grid-column: 1 / -1;
    width: auto;
    padding-top: 5px;
  }

  .buttons :global(button) {
    flex: 1;
    padding: 9px 0;
  }
}
</style>
