<script lang="ts">
import type { Match } from "../match.ts";
import type { Status } from "../net/connection.ts";
import Emblem from "./Emblem.svelte";
import Player from "./Player.svelte";

const { match }: { match: Match } = $props();
const hud = $derived(match.hud);
const TROUBLE: Record<Exclude<Status, "playing">, string> = {
  connecting: "Connecting…",
  reconnecting: "Connection lost. Reconnecting…",
  unreachable: "The world cannot be reached. Trying again…",
  full: "The world is full. Waiting for a place…",
  busy: "The world is too busy for more players. Waiting for a place…",
};
</script>

{#key hud.wounds}
  {#if hud.wounds > 0}
    <div class="wound"></div>
  {/if}
{/key}

<div class="announcements" role="status">
  {#if hud.status !== "playing"}
    <div class="panel card">
      <h2>{TROUBLE[hud.status]}</h2>
      {#if hud.status !== "connecting"}
        <button type="button" onclick={() => match.leave()}>Back to the lobby</button>
      {/if}
    </div>
  {:else if !hud.standings?.over && !hud.panels.board}
    {#if !hud.alive}
      <div class="panel card">
        <h2>
          {#if hud.killer}
            Defeated by <Player name={hud.killer.name} team={hud.killer.team} />
          {:else}
            Defeated
          {/if}
        </h2>
        <p>Back {match.game.rules.spawning.byTeam ? "at your base " : ""}in {Math.max(1, hud.respawnS)}</p>
      </div>
    {/if}
    {#each hud.notices as { key, text, team } (key)}
      <p class="panel notice">
        {#if team !== undefined}
          <Emblem {team} />
        {/if}
        {text}
      </p>
    {/each}
  {/if}
</div>

<style>
.announcements {
  position: absolute;
  inset: max(13%, 52px) 0 auto;
  display: grid;
  gap: 8px;
  justify-items: center;
  text-align: center;
}

.card {
  display: grid;
  gap: 8px;
  justify-items: center;
  padding: 14px 24px;
}

h2 {
  font-size: clamp(17px, 3.4vmin, 24px);
}

.notice {
  padding: 5px 16px;
  overflow: hidden;
  border-radius: 20px;
  font-size: clamp(13px, 2.4vmin, 18px);
  font-weight: 700;
  animation: arrive 0.18s ease-out;
}

.wound {
  position: fixed;
  z-index: -1;
  inset: 0;
  visibility: hidden;
  background: radial-gradient(transparent 68%, #d81e1e70);
  animation: fade 0.35s;
}

@keyframes arrive {
  from {
    scale: 1.3;
    opacity: 0;
  }
}

@keyframes fade {
  from {
    visibility: visible;
  }

  to {
    opacity: 0;
  }
}

@media (max-width: 700px) {
  .announcements {
    top: 24%;
  }
}

@media (prefers-reduced-motion: reduce) {
  .notice,
  .wound {
    animation: none;
  }
}
</style>
