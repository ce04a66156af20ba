<script lang="ts">
import type { PlayerView, RosterView } from "@nearfield/control/admin-view";
import ActionTable from "./ActionTable.svelte";
import type { AdminClient } from "./admin-client.svelte.ts";
import BanDialog from "./BanDialog.svelte";

const ROWS = 100;

const { adminClient, roster }: { adminClient: AdminClient; roster: RosterView } = $props();
let search = $state("");
let struck = $state(false);
let accused: PlayerView | undefined = $state.raw();
// The order ignores strikes and scores, so that no row moves under the pointer as they change.
const found = $derived(
  roster.players
    .filter(({ strikes }) => !struck || strikes.length > 0)
    .filter(({ name, source }) => `${name} ${source ?? ""}`.toLowerCase().includes(search.toLowerCase()))
    .toSorted((a, b) => Number(a.bot) - Number(b.bot) || a.avatar - b.avatar),
);
</script>

<section class="panel">
  <h2>Players</h2>
  <input type="search" aria-label="Find a player" placeholder="Name or address" bind:value={search}>
  <label class="note"><input type="checkbox" bind:checked={struck}> Only those with strikes</label>
  {#key `${struck} ${search}`}
    <ActionTable
      label="Players"
      headings={["Name", "Proxy", "From", "Score", "Strikes"]}
      rows={found.slice(0, ROWS)}
      keyOf={({ avatar }) => avatar}
    >
      {#snippet cells(player)}
        <td>
          <bdi>{player.name}</bdi>
          {#if player.bot}
            <span class="note">bot</span>
          {/if}
        </td>
        <td data-label="Proxy"><bdi>{roster.proxies.find(({ id }) => id === player.proxy)?.name ?? "away"}</bdi></td>
        <td data-label="From">{player.source ?? "–"}</td>
        <td data-label="Score">{player.score}</td>
        <td data-label="Strikes">
          {player.strikes.length} <span class="note">{[...new Set(player.strikes)].join(", ")}</span>
        </td>
      {/snippet}
      {#snippet actions(player)}
        <button type="button" onclick={() => adminClient.sanction(player.avatar, player.muted ? "unmute" : "mute")}>
          {player.muted ? "Unmute" : "Mute"}
        </button>
        <button type="button" onclick={() => adminClient.sanction(player.avatar, "kick")}>Kick</button>
        <button type="button" disabled={player.source === null} onclick={() => (accused = player)}>Ban</button>
      {/snippet}
    </ActionTable>
  {/key}
  {#if found.length > ROWS}
    <p class="note">The first {ROWS} of {found.length}. Search to find the others.</p>
  {/if}

  {#if roster.bans.length > 0}
    <h2>Bans</h2>
    <ActionTable label="Bans" headings={["Name", "From", "Since", "Until"]} rows={roster.bans} keyOf={({ id }) => id}>
      {#snippet cells({ name, source, since, until })}
        <td><bdi>{name}</bdi></td>
        <td data-label="From">{source}</td>
        <td data-label="Since">{new Date(since).toLocaleString()}</td>
        <td data-label="Until">{until ? new Date(until).toLocaleString() : "you lift it"}</td>
      {/snippet}
      {#snippet actions({ id })}
        <button type="button" onclick={() => adminClient.lift(id)}>Lift</button>
      {/snippet}
    </ActionTable>
  {/if}
</section>

{#if accused}
  {const { avatar } = $derived(accused)}
  <BanDialog
    player={accused}
    players={roster.players}
    ban={(minutes) => adminClient.sanction(avatar, "ban", minutes)}
    onclose={() => (accused = undefined)}
  />
{/if}

<style>
input {
  padding: 6px 10px;
  border: 1px solid var(--edge);
  border-radius: 9px;
  background: #0c111f;
}
</style>
