<script lang="ts">
import { onMount } from "svelte";
import AuthorityPanel from "./AuthorityPanel.svelte";
import { AdminClient } from "./admin-client.svelte.ts";
import Banner from "./Banner.svelte";
import HeadroomPanel from "./HeadroomPanel.svelte";
import MetricsPanel from "./MetricsPanel.svelte";
import NetworkPanel from "./NetworkPanel.svelte";
import Overview from "./Overview.svelte";
import ProxyNotices from "./ProxyNotices.svelte";
import ProxyTable from "./ProxyTable.svelte";
import RegionMap from "./RegionMap.svelte";
import RosterPanel from "./RosterPanel.svelte";
import ServerTable from "./ServerTable.svelte";

const adminClient = new AdminClient();
let chosenProxy: number | undefined = $state();
let outageSeen = $state(false);
onMount(() => adminClient.watch());
$effect(() => {
  if (adminClient.status !== "unreachable") outageSeen = false;
});

/** A double click's first half may have put another button under the pointer, or turned Mute into Unmute. */
function dropRepeat(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}
</script>

<svelte:head><title>Nearfield admin</title></svelte:head>
<svelte:window onhashchange={() => adminClient.unlock()} onclickcapture={dropRepeat} />

<main>
  <header>
    <h1>Nearfield <span>admin</span></h1>
    {#if adminClient.view && adminClient.status !== "locked"}
      {const { map, people, bots } = $derived(adminClient.view)}
      <p><bdi>{map}</bdi> · {people} {people === 1 ? "person" : "people"} · {bots} {bots === 1 ? "bot" : "bots"}</p>
    {/if}
    {#if adminClient.status === "unreachable"}
      <strong>no answer</strong>
    {/if}
  </header>

  {#if adminClient.status === "locked"}
    <section class="panel">
      <h2>This page needs the admin link</h2>
      <p class="note">
        <code>nearfield up</code> prints a new one at each start. For <code>nearfield server</code> it is
        <code>/admin#token=</code> and what <code>nearfield token admin</code> prints.
      </p>
    </section>
  {:else if adminClient.view}
    <div class="panels" inert={adminClient.status === "unreachable"}>
      {#if adminClient.census}
        <Overview census={adminClient.census} />
        <ProxyNotices proxies={adminClient.census.proxies} refused={adminClient.census.refused} />
      {/if}
      <div class="controls">
        {#if adminClient.census}
          <div class="health"><RegionMap census={adminClient.census} proxy={chosenProxy} /></div>
        {/if}
        <AuthorityPanel {adminClient} view={adminClient.view} />
        {#if "network" in adminClient.view}
          <NetworkPanel {adminClient} view={adminClient.view} />
        {/if}
      </div>
      <div class="controls">
        {#if adminClient.census}
          <div class="health">
            <ProxyTable census={adminClient.census} bind:chosen={chosenProxy} />
            <ServerTable census={adminClient.census} />
            <HeadroomPanel census={adminClient.census} />
          </div>
        {/if}
        {#if "match" in adminClient.view}
          <MetricsPanel {adminClient} view={adminClient.view} />
        {/if}
        {#if adminClient.roster}
          <RosterPanel {adminClient} roster={adminClient.roster} />
        {/if}
      </div>
    </div>
  {/if}

  <div class="banners">
    {#if adminClient.status === "unreachable" && !outageSeen}
      <Banner text="The world does not answer. Trying again…" close={() => (outageSeen = true)} />
    {/if}
    {#if adminClient.refusal}
      <Banner text={adminClient.refusal} close={() => (adminClient.refusal = undefined)} />
    {/if}
  </div>
</main>

<style>
main {
  max-width: 1440px;
  margin: auto;
  padding: 16px;
}

header {
  display: flex;
  flex-wrap: wrap;
  gap: 4px 20px;
  align-items: baseline;
  margin-bottom: 12px;
}

h1 {
  color: var(--gold);
  font-size: 26px;
}

h1 span,
header p {
  color: var(--muted);
  font-weight: 400;
}

.panels,
.controls,
.health {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 14px;
  align-items: start;
}

.panels[inert] {
  opacity: 0.4;
}

@media (width < 1000px) {
  .controls {
    display: contents;
  }

  .health {
    order: -1;
  }
}

@media (min-width: 1000px) {
  .panels {
    grid-template-columns: 460px minmax(0, 1fr);
  }
}

main :global(section) {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 10px;
  padding: 14px 16px;
  background: #1b2440;
}

main :global(h2) {
  font-size: 18px;
}

main :global(.note) {
  color: var(--muted);
  font-size: 13px;
}

header strong {
  color: #ff8a9a;
}

.banners {
  display: grid;
  position: fixed;
  z-index: 2;
  inset: auto 16px 16px;
  gap: 8px;
  justify-items: center;
  pointer-events: none;
}
</style>
