<script lang="ts" generics="Value extends string | boolean">
interface Props {
  label: string;
  values: readonly Value[];
  chosen: Value;
  /** Stands out, as a departure from the usual. */
  marked?: boolean;
  choose(value: Value): void;
}

const { label, values, chosen, marked = false, choose }: Props = $props();

function wordFor(value: Value): string {
  if (typeof value === "string") return value;
  return value ? "on" : "off";
}
</script>

<fieldset aria-label={label} class={{ marked }}>
  {#each values as value (value)}
    <button type="button" aria-pressed={value === chosen} onclick={() => choose(value)}>{wordFor(value)}</button>
  {/each}
</fieldset>

<style>
fieldset {
  display: flex;
  gap: 2px;
  min-width: 0;
  margin: 0;
  padding: 2px;
  border: 0;
  border-radius: 9px;
  background: #0c111f;
}

button {
  flex: 1;
  padding: 0.25em 0;
  border-radius: 7px;
  background: none;
  color: var(--muted);
  font-weight: 400;
}

button:hover {
  color: var(--text);
  background: #ffffff14;
}

button[aria-pressed="true"] {
  background: #46578a;
  color: var(--text);
  font-weight: 700;
}

.marked button[aria-pressed="true"] {
  background: var(--gold);
  color: var(--ink);
}
</style>
