<script lang="ts">
import type { Snippet } from "svelte";

interface Props {
  label: string;
  /** Each heading, with what it means. */
  columns: Record<string, string>;
  children: Snippet;
}

const { label, columns, children }: Props = $props();
</script>

<div>
  <table aria-label={label}>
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

<style>
div {
  --row: #1b2440;
  max-height: 400px;
  overflow: auto;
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
  vertical-align: bottom;
  white-space: normal;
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
