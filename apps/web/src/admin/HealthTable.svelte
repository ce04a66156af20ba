<script lang="ts">
import type { Snippet } from "svelte";

interface Props {
  label: string;
  /** Each heading, with what it means. */
  columns: Record<string, string>;
  children: Snippet;
}

const { label, columns, children }: Props = $props();
let room = $state(0);
let width = $state(0);
</script>

<div bind:clientWidth={room}>
  <table aria-label={label} bind:clientWidth={width}>
    <thead>
      <tr>
        {#each Object.entries(columns) as [heading, title] (heading)}
          <th scope="col" {title}>{heading}</th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {@render children()}
    </tbody>
  </table>
</div>
{#if width > room}
  <p class="note">Scroll sideways for more →</p>
{/if}

<style>
div {
  --row: #1b2440;
  max-height: 400px;
  overflow: auto;
}

p {
  margin-top: -6px;
  text-align: right;
}

table {
  width: 100%;
  border-collapse: collapse;
  font-size: 14px;
  font-variant-numeric: tabular-nums;
}

table :global(:is(th, td)) {
  padding: 4px 7px;
  background: var(--row);
  font-weight: 400;
  text-align: right;
  white-space: nowrap;
}

table :global(:is(th, td):nth-child(-n + 2)) {
  text-align: left;
}

table :global(th:first-child) {
  position: sticky;
  left: 0;
}

thead {
  position: sticky;
  z-index: 1;
  top: 0;
}

table thead th {
  color: var(--muted);
  cursor: help;
}

tbody :global(tr) {
  border-top: 1px solid var(--edge);
}

tbody :global(.down) {
  --row: #7d2231;
}

tbody :global(.high) {
  color: #ffb454;
  font-weight: 700;
}
</style>
