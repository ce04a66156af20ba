<script lang="ts">
import type { CensusView, ProxyHealth } from "@nearfield/control/admin-view";
import { BUSY_SHARE, BUSY_STALL_MS, fastShareOf, formatAge, formatWhole, isDown } from "./figures.ts";
import HealthTable from "./HealthTable.svelte";

const COLUMNS = {
  Name: "Choose one to see its regions and its links",
  State: "Away: not connected. Silent: connected, and no report for three seconds. Blamed: caught in a lie",
  Players: "Its players, and its cap",
  Regions: "Regions that it holds",
  "To players": "Round trip to its players",
  "To world": "Round trip to the match room",
  Links: "Links to other proxies that work, of those that it needs",
  "Fast path": "Of its players' records in the last ten seconds. The rest went through a server",
  Strikes: "Held by its players",
  CPU: "Its process's share of one core",
  Stall: "The longest that its process was kept from its timers, in the last second",
  Memory: "Resident memory of its process",
};

let { census, chosen = $bindable() }: { census: CensusView; chosen: number | undefined } = $props();
const { proxies } = $derived(census);
const detailed = $derived(proxies.find(({ id }) => id === chosen));

function linksOf({ peers }: NonNullable<ProxyHealth["census"]>): string {
  const live = peers.filter((peer) => peer.live);
  const grouped = live.filter(({ multicast }) => multicast).length;
  return `${live.length} / ${peers.length}${grouped > 0 ? `, ${grouped} multicast` : ""}`;
}

function stateOf(proxy: ProxyHealth): string {
  const { state, silentSeconds, blame } = proxy;
  const presence = isDown(proxy) && silentSeconds !== null ? `${state} for ${formatAge(silentSeconds)}` : state;
  if (!blame) return presence;
  return state === "listed" ? "blamed" : `${presence}, blamed`;
}

function needsCare(proxy: ProxyHealth): boolean {
  return isDown(proxy) || proxy.blame !== null;
}
</script>

<section class="panel">
  <h2>Proxies</h2>
  {#if proxies.length === 0}
    <p class="note">Nobody can play without one. <code>nearfield token issue NAME</code> makes its token.</p>
  {:else}
    <HealthTable label="Proxies" columns={COLUMNS}>
      {#each proxies.toSorted((a, b) => Number(needsCare(b)) - Number(needsCare(a))) as proxy (proxy.id)}
        {const { id, name, players, strikes, census: said } = $derived(proxy)}
        {const live = $derived(said?.peers.filter((peer) => peer.live).length ?? 0)}
        <tr class={{ down: needsCare(proxy) }}>
          <th scope="row">
            <button
              type="button"
              aria-pressed={id === chosen}
              onclick={() => (chosen = id === chosen ? undefined : id)}
            >
              <bdi>{name}</bdi>
            </button>
          </th>
          <td class={{ high: proxy.state === "draining" }}>{stateOf(proxy)}</td>
          <td class={{ high: said && players >= said.maxPlayers }}>{players}{said ? ` / ${said.maxPlayers}` : ""}</td>
          <td>{said?.regions ?? "–"}</td>
          <td>{formatWhole(players > 0 ? said?.clientRoundTripMs : null, "ms")}</td>
          <td>{formatWhole(said?.matchRoundTripMs, "ms")}</td>
          <td class={{ high: said && live < said.peers.length }}>{said ? linksOf(said) : "–"}</td>
          <td>{formatWhole(fastShareOf([proxy]), "%")}</td>
          <td class={{ high: strikes > 0 }}>{strikes}</td>
          <td class={{ high: said && said.load.cpuShare > BUSY_SHARE }}>{formatWhole(said?.load.cpuShare, "%")}</td>
          <td class={{ high: said && said.load.stallMs > BUSY_STALL_MS }}>{formatWhole(said?.load.stallMs, "ms")}</td>
          <td>{formatWhole(said?.load.residentBytes, "MB")}</td>
        </tr>
      {/each}
    </HealthTable>
    {#if detailed?.census}
      {const { connections, avatars, peers } = $derived(detailed.census)}
      <p>
        <b><bdi>{detailed.name}</bdi></b> holds {avatars} avatars. Its connections: {connections.webrtc} by WebRTC,
        {connections.websocket} by WebSocket, {connections.relayed} relayed through the world.
      </p>
      <ul aria-label="Links to other proxies">
        {#each peers as { proxy, live, roundTripMs, multicast }, index (index)}
          <li class={{ down: !live }}>
            <bdi>{proxies.find(({ id }) => id === proxy)?.name ?? `proxy ${proxy}`}</bdi>
            <b>{live ? formatWhole(roundTripMs, "ms") : "down"}</b>
            {#if live && multicast !== undefined}
              by {multicast ? "multicast" : "unicast"}
            {/if}
          </li>
        {/each}
      </ul>
    {/if}
    <p class="note">
      Players, strikes and blame are the world's own findings. The other figures are as each proxy reports them.
    </p>
  {/if}
</section>

<style>
button {
  display: block;
  max-width: min(160px, 30vw);
  margin-left: -5px;
  padding: 2px 8px;
  overflow: hidden;
  border-radius: 6px;
  text-overflow: ellipsis;
}

button[aria-pressed="true"] {
  background: #ff7ad9;
  color: var(--ink);
}

p,
ul {
  font-size: 14px;
}

ul {
  display: flex;
  flex-wrap: wrap;
  gap: 4px;
}

li {
  padding: 2px 8px;
  border-radius: 6px;
  background: #0c111f;
}

li.down {
  background: #7d2231;
}
</style>
