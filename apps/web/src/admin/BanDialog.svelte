<script lang="ts">
import type { PlayerView } from "@nearfield/control/admin-view";

const DAY_MINUTES = 24 * 60;
const TERMS = [
  { title: "An hour", minutes: 60 },
  { title: "A day", minutes: DAY_MINUTES },
  { title: "A week", minutes: 7 * DAY_MINUTES },
  { title: "Until lifted", minutes: undefined },
];
const NAMES_SHOWN = 8;

interface Props {
  player: PlayerView;
  players: readonly PlayerView[];
  ban(minutes: number | undefined): void;
  onclose(): void;
}

const { player, players, ban, onclose }: Props = $props();
let dialog: HTMLDialogElement;
let term = $state(1);
const hit = $derived(players.filter(({ source }) => source === player.source));

$effect(() => dialog.showModal());
</script>

<dialog class="panel" aria-labelledby="ban-title" bind:this={dialog} {onclose}>
  <form method="dialog" onsubmit={() => ban(TERMS[term]?.minutes)}>
    <h2 id="ban-title">Ban <bdi>{player.name}</bdi></h2>
    {#if player.forwarded}
      <p>
        {player.source}
        is the address of this machine or of a forwarder, and a ban would keep out everyone who comes that way. Kick or
        mute instead. To see players' own addresses, name your reverse proxy with <code>--trust-proxy</code>.
      </p>
    {:else}
      <p>
        This removes <strong>{hit.length} {hit.length === 1 ? "player" : "players"}</strong> of {players.length}, and
        keeps out everyone at {player.source}.
      </p>
      <ul>
        {#each hit.slice(0, NAMES_SHOWN) as { avatar, name } (avatar)}
          <li><bdi>{name}</bdi></li>
        {/each}
        {#if hit.length > NAMES_SHOWN}
          <li>and {hit.length - NAMES_SHOWN} more</li>
        {/if}
      </ul>
      <div role="radiogroup" aria-label="For how long">
        {#each TERMS as { title }, index (title)}
          <label><input type="radio" value={index} bind:group={term}> {title}</label>
        {/each}
      </div>
    {/if}
    <div>
      <button type="button" onclick={() => dialog.close()}>Cancel</button>
      {#if !player.forwarded}
        <button type="submit" class="primary">Ban</button>
      {/if}
    </div>
  </form>
</dialog>

<style>
dialog {
  width: 460px;
  padding: 18px;
  background: var(--ink);
  color: var(--text);
  overflow-wrap: anywhere;
}

dialog::backdrop {
  background: #000a;
}

form {
  display: grid;
  gap: 14px;
}

ul,
div {
  display: flex;
  flex-wrap: wrap;
  gap: 6px 14px;
}

ul {
  color: var(--muted);
}

code {
  white-space: nowrap;
}
</style>
