<script lang="ts">
import { MARGIN_COLOUR } from "../../render/margins.ts";
import { AUTHORITY_COLOURS, serverColour } from "../../render/regions.ts";
import type { Hud } from "../hud.svelte.ts";
import { TRANSPORT_TITLES } from "../net/transports.ts";

const { hud }: { hud: Hud } = $props();
const { network, topology } = $derived(hud);
const JUDGES = { server: "server", victim: "victim's page", audited: "victim, audited", edge: "victim's proxy" };
</script>

<section class="panel" aria-label="Network">
  <dl>
    <dt>Proxy</dt>
    <dd>{network.proxy}</dd>
    <dt>Transport</dt>
    <dd>{network.transport ? TRANSPORT_TITLES[network.transport] : "none"}</dd>
    <dt>Ping</dt>
    <dd>{network.pingMs} ms</dd>
    <dt>Mode</dt>
    <dd>{network.mode}</dd>
    {#if network.replicated}
      <dt>Topology</dt>
      <dd>replicated</dd>
      <dt>Rings</dt>
      <dd style:color={MARGIN_COLOUR}>at other proxies</dd>
    {:else}
      <dt>Region</dt>
      <dd>{network.region}</dd>
    {/if}
    {#if topology && network.authority && !network.replicated}
      <dt>Server</dt>
      <dd style:color={serverColour(topology.server)}>{topology.server}</dd>
    {/if}
    {#if network.authority}
      <dt>Authority</dt>
      <dd style:color={AUTHORITY_COLOURS[network.authority]}>
        {network.authority}
        {#if network.leaseLeftMs > 0 && Number.isFinite(network.leaseLeftMs)}
          · {(network.leaseLeftMs / 1000).toFixed(1)} s lease
        {/if}
      </dd>
    {/if}
    {#if network.judge}
      <dt>Hits judged by</dt>
      <dd>{JUDGES[network.judge]}</dd>
      <dt>Attack to hit</dt>
      <dd>{network.hitDelayMs === undefined ? "no hit yet" : `${Math.round(network.hitDelayMs)} ms`}</dd>
    {/if}
  </dl>
</section>

<style>
dl {
  display: grid;
  grid-template-columns: auto minmax(124px, auto);
  gap: 2px 12px;
  padding: 9px 12px;
  font-size: 13px;
}

dt {
  color: var(--muted);
}

dd {
  font-weight: 700;
}
</style>
