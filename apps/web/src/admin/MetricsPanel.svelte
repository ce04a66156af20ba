<script lang="ts">
import type { AdminView } from "@nearfield/control/admin-view";
import type { AdminClient } from "./admin-client.svelte.ts";
import { BUSY_STALL_MS, describeCells, describeNetwork, formatClock, formatFigure } from "./figures.ts";

const HEADLINES = {
  turnDelayMeanMs: "Turn delay",
  turnDelayLimitMeanMs: "Wire limit",
  turnDelaySameSiteMeanMs: "At one site",
  clientAuthorityShare: "Client authority",
};
const SOURCES = {
  bots: "Seen through the bots",
  servers: "All players, at the servers",
  proxies: "At the proxies",
  machine: "This machine",
};

const { adminClient, view }: { adminClient: AdminClient; view: AdminView } = $props();
const { match, catalogue, lastMatch } = $derived(view);
const spans = $derived(match.spans.toReversed());
let room = $state(0);
let width = $state(0);
const omitted = $derived((spans[0]?.number ?? 0) - spans.length);
const stallMs = $derived(spans[0]?.metrics.stallMs ?? 0);
const exports = $derived([
  { which: "current" as const, label: "this match" },
  ...(lastMatch === null || lastMatch === match.number
    ? []
    : [{ which: "last" as const, label: `match ${lastMatch}` }]),
]);
</script>

<section class="panel">
  <div class="top">
    <h2>Match {match.number} <span>{match.over ? "ended after" : ""} {formatClock(match.seconds)}</span></h2>
    <button type="button" onclick={() => adminClient.measureAfresh()}>New column</button>
    {#each exports as { which, label } (which)}
      <fieldset aria-label="Export {label}">
        <span>Export {label}</span>
        <button type="button" onclick={() => adminClient.download(which, "csv")}>CSV</button>
        <button type="button" onclick={() => adminClient.download(which, "json")}>JSON</button>
      </fieldset>
    {/each}
  </div>

  <dl>
    {#each Object.entries(HEADLINES) as [name, label] (name)}
      {const metric = $derived(catalogue.find((entry) => entry.name === name))}
      <div title={metric?.definition}>
        <dt>{label}</dt>
        <dd>{formatFigure(spans[0]?.metrics[name], metric?.unit ?? "")}</dd>
      </div>
    {/each}
  </dl>
  <p class="note">
    {!match.metrics.botSeconds
      ? "These are measured between the world's own bots, and none has played. Start the world with --bots."
      : "Since the last change. Each change starts a new column."}
  </p>

  {#if stallMs > BUSY_STALL_MS}
    <p class="busy">
      This machine is not keeping up: a process stalls for {Math.round(stallMs)} ms at a time, and the delays include
      that. Use fewer bots or proxies.
    </p>
  {/if}

  {#if match.sinceBotsRestart.length > 0}
    <p class="note">
      * The bots' process died and was started again. Its totals go on, and these figures cover only the time since.
    </p>
  {/if}
  {#if omitted > 0}
    <p class="note">
      {omitted}
      {omitted === 1 ? "column is" : "columns are"} left out: shorter than 2 s, or before the newest 200. The whole
      match counts them.
    </p>
  {/if}
  {#if width > room}
    <p class="note sideways">Scroll sideways for older columns →</p>
  {/if}

  <div class="scroll" bind:clientWidth={room}>
    <table aria-label="Metrics" bind:clientWidth={width}>
      <thead>
        <tr>
          <td></td>
          <th scope="col">Whole match</th>
          {#each spans as span, index (span.number)}
            <th scope="col" class={{ now: index === 0 }}>
              {span.number}. {span.mode}
              <small>{describeCells(span)}</small>
              <small><bdi>{describeNetwork(span)}</bdi></small>
              <small>{formatClock(span.fromSeconds)}–{formatClock(span.fromSeconds + span.seconds)}</small>
              {#if span.cause === "bots"}
                <small class="restart">bots restarted</small>
              {/if}
            </th>
          {/each}
        </tr>
      </thead>
      {#each Object.entries(SOURCES) as [source, heading] (source)}
        <tbody>
          <tr>
            <th scope="rowgroup" colspan={spans.length + 2}><span>{heading}</span></th>
          </tr>
          {#each catalogue.filter((metric) => metric.source === source) as { name, unit, definition } (name)}
            <tr>
              <th scope="row" title={definition}>
                {#each name.split(/(?=[A-Z])/) as word, index (index)}
                  <span>{word}</span>
                {/each}
              </th>
              <td>{formatFigure(match.metrics[name], unit)}{match.sinceBotsRestart.includes(name) ? "*" : ""}</td>
              {#each spans as span, index (span.number)}
                <td class={{ now: index === 0 }}>{formatFigure(span.metrics[name], unit)}</td>
              {/each}
            </tr>
          {/each}
        </tbody>
      {/each}
    </table>
  </div>
</section>

<style>
.top,
fieldset {
  display: flex;
  flex-wrap: wrap;
  gap: 6px 18px;
  align-items: center;
}

h2 {
  margin-right: auto;
}

h2 span {
  color: var(--muted);
  font-weight: 400;
}

fieldset {
  gap: 6px;
  margin: 0;
  padding: 0;
  border: 0;
  color: var(--muted);
}

button {
  color: var(--text);
}

dl {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(140px, 1fr));
  gap: 8px;
}

dl div {
  padding: 8px 12px;
  border-radius: 9px;
  background: #0c111f;
}

dt {
  color: var(--muted);
  font-size: 13px;
}

dd {
  font-size: 24px;
  font-weight: 700;
}

.busy {
  padding: 6px 12px;
  border-radius: 9px;
  background: #6b3d12;
  font-size: 14px;
}

.scroll {
  overflow-x: auto;
}

table {
  width: 100%;
  border-collapse: collapse;
  font-size: 14px;
  font-variant-numeric: tabular-nums;
}

th,
td {
  padding: 3px 10px;
  text-align: right;
}

td {
  white-space: nowrap;
}

.sideways {
  text-align: right;
}

.restart {
  color: #ffb454;
}

thead td,
th[scope="row"],
th[scope="rowgroup"] span {
  position: sticky;
  left: 0;
  background: #1b2440;
}

thead th {
  min-width: 110px;
  vertical-align: top;
}

small {
  display: block;
  color: var(--muted);
  font-weight: 400;
}

tbody th {
  padding-left: 0;
  font-weight: 400;
  text-align: left;
}

th[scope="row"] {
  cursor: help;
}

@media (width < 600px) {
  th[scope="row"] {
    min-width: 120px;
    font-size: 12px;
  }

  /* A name may then break between its words. */
  th[scope="row"] span {
    display: inline-block;
  }

  thead th {
    min-width: 96px;
  }

  thead th:first-of-type {
    min-width: 0;
  }
}

th[scope="rowgroup"] {
  padding-top: 10px;
  border-bottom: 1px solid var(--edge);
  color: var(--muted);
  font-weight: 700;
}

tbody tr:has(td):hover {
  background: var(--raised);
}

.now {
  color: var(--gold);
}
</style>
