<script lang="ts">
import type { CensusView } from "@nearfield/control/admin-view";
import { fastShareOf, formatWhole, isDown } from "./figures.ts";

const { census }: { census: CensusView } = $props();
const { proxies, servers, processes, redis, topology } = $derived(census);
const fastShare = $derived(fastShareOf(proxies));
const total = (key: "players" | "strikes"): number => proxies.reduce((sum, proxy) => sum + proxy[key], 0);
const unheld = $derived(servers.filter(({ process }) => process === null).map(({ id }) => `server ${id}`));
const gone = $derived(processes.filter(({ state }) => state === "gone").map(({ id }) => id));
const groups = $derived([
  { label: "Proxies up", all: proxies.length, down: proxies.filter(isDown).map(({ name }) => name) },
  ...(topology === "replicated" ? [] : [{ label: "Region servers up", all: servers.length, down: unheld }]),
  ...(redis === "none" ? [] : [{ label: "Processes up", all: processes.length, down: gone }]),
]);
</script>

<dl>
  {#each groups as { label, all, down } (label)}
    <div class={{ down: down.length > 0 || all === 0 }}>
      <dt>{label}</dt>
      <dd>
        {all - down.length} of {all}
        {#if down.length > 0}
          <small>down: <bdi>{down[0]}</bdi>{down.length > 1 ? ` and ${down.length - 1} more` : ""}</small>
        {/if}
      </dd>
    </div>
  {/each}
  {#if topology === "replicated"}
    <div title="Every proxy holds the whole world and decides for its own players. There are no region servers">
      <dt>Topology</dt>
      <dd>replicated</dd>
    </div>
  {/if}
  {#if redis !== "none"}
    <div class={{ down: redis === "away" }}>
      <dt>Redis</dt>
      <dd>{redis}</dd>
    </div>
  {/if}
  <div>
    <dt>Players connected</dt>
    <dd>{total("players")}</dd>
  </div>
  <div title="Of the players' records in the last ten seconds">
    <dt>Fast path</dt>
    <dd>
      {formatWhole(fastShare, "%")}
      {#if fastShare !== null}
        <small>slow: {formatWhole(1 - fastShare, "%")}</small>
      {/if}
    </dd>
  </div>
  <div>
    <dt>Strikes</dt>
    <dd>{total("strikes")}</dd>
  </div>
</dl>

<style>
dl {
  display: flex;
  flex-wrap: wrap;
  grid-column: 1 / -1;
  order: -1;
  gap: 8px 14px;
}

div {
  flex: 1 1 130px;
  min-width: 0;
  padding: 8px 16px;
  border: 1px solid var(--edge);
  border-radius: 12px;
  background: #1b2440;
}

.down {
  --muted: #ffe3e7;
  background: #a32a3a;
}

dt,
small {
  color: var(--muted);
  font-size: 13px;
  font-weight: 400;
}

dd {
  display: flex;
  flex-wrap: wrap;
  gap: 0 8px;
  align-items: baseline;
  font-size: 24px;
  font-weight: 700;
  overflow-wrap: anywhere;
}
</style>
