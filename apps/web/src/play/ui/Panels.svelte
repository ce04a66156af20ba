<script lang="ts">
import { MediaQuery } from "svelte/reactivity";
import type { Match } from "../match.ts";
import { preferences } from "../preferences.svelte.ts";
import Announcements from "./Announcements.svelte";
import Chat from "./Chat.svelte";
import Hint from "./Hint.svelte";
import KillFeed from "./KillFeed.svelte";
import MapPanel from "./MapPanel.svelte";
import Menu from "./Menu.svelte";
import NetworkPanel from "./NetworkPanel.svelte";
import PingButton from "./PingButton.svelte";
import Scoreboard from "./Scoreboard.svelte";
import Scores from "./Scores.svelte";
import Toolbar from "./Toolbar.svelte";
import TouchControls from "./TouchControls.svelte";
import Vitals from "./Vitals.svelte";

const { match }: { match: Match } = $props();
const hud = $derived(match.hud);
const coarse = new MediaQuery("pointer: coarse");
/** A laptop with a touch screen shows the controls of whichever was used last. */
let lastPointer: string | undefined = $state();
const touch = $derived(lastPointer ? lastPointer === "touch" : coarse.current);

/** A clicked button must not take the focus, or Space and Enter would press it again instead of playing. */
function withholdFocus(event: MouseEvent): void {
  if (event.target instanceof Element && event.target.closest("button:not(dialog *)")) event.preventDefault();
}
</script>

<svelte:window onpointerdown={(event) => (lastPointer = event.pointerType)} onmousedown={withholdFocus} />

<div class={["panels", { touch }]}>
  {#if touch}
    <TouchControls {match} />
  {/if}
  <div class="corner">
    <Toolbar {match} />
    <div class="scores"><Scores {hud} /></div>
    <PingButton {match} />
    <div class="chat"><Chat {match} /></div>
    {#if hud.panels.network}
      <NetworkPanel {hud} />
    {/if}
  </div>
  <div class="feed"><KillFeed {hud} skin={match.skin} /></div>
  <div class="map"><MapPanel {match} /></div>
  <div class="vitals">
    {#if hud.self && !preferences.general.hinted}
      <Hint {touch} text={match.skin.hint} kit={hud.kit} />
    {/if}
    {#if hud.self}
      <Vitals {match} self={hud.self} {touch} />
    {:else if match.request.spectator && hud.status === "playing"}
      <p class="panel watching">
        Watching <button class="primary" type="button" onclick={() => match.leave()}>Join the game</button>
      </p>
    {/if}
  </div>
  {#if hud.panels.board || hud.standings?.over}
    <Scoreboard {hud} rules={match.game.rules} />
  {/if}
  <Announcements {match} />
  {#if hud.panels.menu}
    <Menu {match} />
  {/if}
</div>

<style>
.panels {
  --map-size: clamp(96px, 24vmin, 200px);
  position: absolute;
  inset: max(10px, env(safe-area-inset-top)) max(10px, env(safe-area-inset-right))
    max(10px, env(safe-area-inset-bottom)) max(10px, env(safe-area-inset-left));
  isolation: isolate;
  pointer-events: none;
  user-select: none;
}

.panels :global(:is(button, input, dialog)) {
  pointer-events: auto;
}

.scores,
.feed,
.chat,
.map,
.vitals {
  position: absolute;
  display: grid;
  gap: 8px;
}

/* Where room is short, the scores and the chat fall into this column. */
.corner {
  display: flex;
  flex-direction: column;
  gap: 4px;
  align-items: start;
}

.scores,
.vitals {
  left: 50%;
  width: max-content;
  max-width: 100%;
  translate: -50%;
  justify-items: center;
}

.scores {
  top: 0;
  max-width: calc(100% - 460px);
}

.feed {
  top: 0;
}

.feed,
.map {
  right: 0;
}

.chat,
.map,
.vitals {
  bottom: 0;
}

.chat {
  width: min(340px, 50% - 170px);
}

.watching {
  display: flex;
  gap: 14px;
  align-items: center;
  padding: 8px 10px 12px 16px;
  font-weight: 700;
}

/* Thumbs take the bottom corners. */
.touch .map {
  top: 0;
  bottom: auto;
}

.touch .feed {
  top: calc(var(--map-size) + 10px);
}

.touch .chat {
  position: static;
  width: min(280px, 60%);
}

@media (max-width: 700px) {
  .scores {
    position: static;
    max-width: calc(100% - 106px);
    translate: none;
  }

  .map {
    top: 0;
    bottom: auto;
  }

  .feed {
    top: calc(var(--map-size) + 10px);
  }

  .chat,
  .touch .chat {
    /* Ends above the player's own avatar. */
    --chat-height: max(60px, 50vh - 260px);
    position: static;
    width: min(280px, 60%);
  }
}

@media (max-width: 600px) {
  .touch {
    --thumbs-above: 66px;
  }

  .touch .vitals {
    gap: 142px;
  }
}
</style>
