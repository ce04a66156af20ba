<script lang="ts">
import type { PlayerView, RosterView } from "@nearfield/control/admin-view";
import BanDialog from "./BanDialog.svelte";
import type { Desk } from "./desk.svelte.ts";

const ROWS = 100;

const { desk, roster }: { desk: Desk; roster: RosterView } = $props();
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
  <div class="rows">
    <table aria-label="Players">
      <thead>
        <tr>
          <th>Name</th>
          <th>Proxy</th>
          <th>From</th>
          <th>Score</th>
          <th>Strikes</th>
          <th>Actions</th>
        </tr>
      </thead>
      <tbody>
        {#each found.slice(0, ROWS) as player (player.avatar)}
          <tr>
            <td>
              <bdi>{player.name}</bdi>
              {#if player.bot}
                <span class="note">bot</span>
              {/if}
            </td>
            <td><bdi>{roster.proxies.find(({ id }) => id === player.proxy)?.name ?? "away"}</bdi></td>
            <td>{player.source}</td>
            <td>{player.score}</td>
            <td>{player.strikes.length} <span class="note">{[...new Set(player.strikes)].join(", ")}</span></td>
            <td class="actions">
              <button type="button" onclick={() => desk.sanction(player.avatar, player.muted ? "unmute" : "mute")}>
                {player.muted ? "Unmute" : "Mute"}
              </button>
              <button type="button" onclick={() => desk.sanction(player.avatar, "kick")}>Kick</button>
              <button type="button" disabled={player.source === null} onclick={() => (accused = player)}>Ban</button>
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
  {#if found.length > ROWS}
    <p class="note">The first {ROWS} of {found.length}. Search to find the others.</p>
  {/if}

  {#if roster.bans.length > 0}
    <h2>Bans</h2>
    <table aria-label="Bans">
      <thead>
        <tr>
          <th>Name</th>
          <th>From</th>
          <th>Since</th>
          <th>Until</th>
          <th>Actions</th>
        </tr>
      </thead>
      <tbody>
        {#each roster.bans as { id, name, source, since, until } (id)}
          <tr>
            <td><bdi>{name}</bdi></td>
            <td>{source}</td>
            <td>{new Date(since).toLocaleString()}</td>
            <td>{until ? new Date(until).toLocaleString() : "It is lifted"}</td>
            <td><button type="button" onclick={() => desk.lift(id)}>Lift</button></td>
          </tr>
        {/each}
      </tbody>
    </table>
  {/if}
</section>

{#if accused}
  {const { avatar } = $derived(accused)}
  <BanDialog
    player={accused}
    players={roster.players}
    ban={(minutes) => desk.sanction(avatar, "ban", minutes)}
    onclose={() => (accused = undefined)}
  />
{/if}

<style>
.rows {
  max-height: 560px;
  overflow: auto;
}

table {
  width: 100%;
  border-collapse: collapse;
  font-size: 14px;
  text-align: left;
}

th {
  color: var(--muted);
  font-weight: 400;
}

th,
td {
  padding: 3px 10px 3px 0;
}

.actions {
  white-space: nowrap;
}

input {
  padding: 6px 10px;
  border: 1px solid var(--edge);
  border-radius: 9px;
  background: #0c111f;
}

button {
  padding: 3px 10px;
  color: var(--text);
}
</style>
