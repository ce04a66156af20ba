<script lang="ts">
import type { CensusView } from "@nearfield/control/admin-view";
import { BUSY_SHARE, formatAge, formatWhole } from "./figures.ts";
import HealthTable from "./HealthTable.svelte";

const SERVER_COLUMNS = {
  Server: "Its number",
  Process: "Where it runs",
  Busy: "The share of the time spent in its core",
  Regions: "Regions that it owns",
  Avatars: "Avatars that it owns",
  Proxies: "Proxies connected to it",
  Subscriptions: "Pairs of one of its regions and a proxy that holds it",
};
const PROCESS_COLUMNS = {
  Process: "Its id in the cluster",
  State: "One that went without handing its rooms over is shown for ten minutes",
  Busy: "The share of the time in which its event loop was at work",
  Rooms: "The match room and the region servers that it holds",
  URL: "Where proxies and the other processes reach it",
};

const { census }: { census: CensusView } = $props();
const servers = $derived(census.servers.toSorted((a, b) => Number(b.process === null) - Number(a.process === null)));
</script>

<section class="panel">
  <h2>Servers</h2>
  {#if census.redis === "away"}
    <p class="note">Redis is away, so the figures of other processes are as last heard.</p>
  {/if}
  {#if census.topology === "replicated"}
    <p class="note">The proxies do the work of region servers, so this process holds the match room alone.</p>
  {:else}
    <HealthTable label="Region servers" columns={SERVER_COLUMNS}>
      {#each servers as { id, process, busy, regions, avatars, proxies, subscriptions } (id)}
        <tr class={{ down: process === null }}>
          <th scope="row">Server {id}</th>
          <td>{process ?? "down: no process holds it"}</td>
          <td class={{ high: (busy ?? 0) > BUSY_SHARE }}>{formatWhole(busy, "%")}</td>
          <td>{regions}</td>
          {#each [avatars, proxies, subscriptions] as count, index (index)}
            <td>{process === null ? "–" : count}</td>
          {/each}
        </tr>
      {/each}
    </HealthTable>
  {/if}
  <HealthTable label="Server processes" columns={PROCESS_COLUMNS}>
    {#each census.processes as { id, state, silentSeconds, busy, rooms, url } (id)}
      <tr class={{ down: state === "gone" }}>
        <th scope="row">{id}</th>
        <td>
          {state === "gone" ? `gone for ${formatAge(silentSeconds)}` : state}
        </td>
        <td class={{ high: (busy ?? 0) > BUSY_SHARE }}>{formatWhole(busy, "%")}</td>
        <td title={rooms.join(", ")}>{rooms.length}{rooms.includes("match-0") ? ", with the match" : ""}</td>
        <td><bdi>{url ?? "–"}</bdi></td>
      </tr>
    {/each}
  </HealthTable>
</section>
