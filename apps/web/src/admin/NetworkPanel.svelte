<script lang="ts">
import type { AdminView, NetworkDials } from "@nearfield/control/admin-view";
import type { AdminClient } from "./admin-client.svelte.ts";
import { changedDials, DIALS } from "./dials.ts";

const { adminClient, view }: { adminClient: AdminClient; view: AdminView } = $props();

/** Where the hand has put a slider that the world has yet to hear of. A refresh must not move it. */
const held: Partial<Record<keyof NetworkDials, number>> = $state({});
/** The same for the menu. Letting go of it puts the menu back if the world has refused the choice. */
let heldScenario: string | undefined = $state();
const changed = $derived(changedDials(view));

async function choose(scenario: string): Promise<void> {
  heldScenario = scenario;
  await adminClient.setScenario(scenario || null);
  if (heldScenario === scenario) heldScenario = undefined;
}

async function release(dial: keyof NetworkDials, value: number): Promise<void> {
  await adminClient.setDial(dial, value);
  if (held[dial] === value) held[dial] = undefined;
}
</script>

<section class="panel">
  <h2>Emulated network</h2>
  <div class="dials">
    <label for="scenario">Scenario</label>
    <select
      id="scenario"
      value={heldScenario ?? view.network.scenario ?? ""}
      onchange={(event) => choose(event.currentTarget.value)}
    >
      <option value="">none</option>
      {#each view.scenarios as name (name)}
        <option value={name}>{name}</option>
      {/each}
    </select>
    {#each DIALS as { name, label, max, step, format } (name)}
      {const value = $derived(held[name] ?? view.network[name])}
      <label for={name}>{label}</label>
      <input
        id={name}
        type="range"
        min="0"
        max={Math.max(max, view.network[name])}
        {step}
        {value}
        disabled={name === "delayScale" && view.network.scenario === null}
        oninput={(event) => (held[name] = event.currentTarget.valueAsNumber)}
        onchange={(event) => release(name, event.currentTarget.valueAsNumber)}
        onblur={() => (held[name] = undefined)}
      >
      <output for={name} class={{ changed: name in changed }}>{format(value)}</output>
    {/each}
  </div>
  <div class="reset">
    <p class="note">A gold value differs from the scenario's, and stays when you choose another.</p>
    <button type="button" disabled={Object.keys(changed).length === 0} onclick={() => adminClient.resetDials()}>
      Reset
    </button>
  </div>

  <h3>Play at a site</h3>
  <ul>
    {#each view.proxies as { id, name, serverRoundTripMs } (id)}
      <li>
        <a href="/?proxy={id}" target="_blank">
          <bdi>{name}</bdi>
          <span>{Math.round(serverRoundTripMs)} ms</span>
        </a>
      </li>
    {/each}
  </ul>
  <p class="note">
    Round trips to the {adminClient.census?.topology === "replicated" ? "match room" : "servers"}{#if view.network
      .scenario !== null}
      &nbsp;in <bdi>{view.network.serverSite}</bdi>
    {/if}.
    {#if view.network.credit}
      Source: {view.network.credit}.
    {/if}
  </p>
</section>

<style>
.dials {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr) 4em;
  gap: 6px 10px;
  align-items: center;
  font-size: 14px;
}

select {
  grid-column: span 2;
  padding: 6px 8px;
  border: 1px solid var(--edge);
  border-radius: 9px;
  background: #0c111f;
  color: inherit;
  font: inherit;
}

input {
  accent-color: var(--gold);
}

output {
  font-variant-numeric: tabular-nums;
  text-align: right;
}

.changed {
  color: var(--gold);
  font-weight: 700;
}

.reset {
  display: flex;
  gap: 10px;
  align-items: center;
  justify-content: space-between;
}

button:disabled {
  opacity: 0.4;
  cursor: default;
}

h3 {
  font-size: 15px;
}

ul {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 4px;
}

li {
  min-width: 0;
}

a {
  display: flex;
  gap: 6px;
  justify-content: space-between;
  padding: 6px 10px;
  border-radius: 9px;
  background: var(--raised);
  color: inherit;
  font-weight: 700;
  text-decoration: none;
  white-space: nowrap;
}

a:hover {
  background: #3a4770;
}

a bdi {
  min-width: 0;
  text-overflow: ellipsis;
}

a span {
  color: var(--muted);
  font-weight: 400;
}
</style>
