<script lang="ts">
import { CHAT_LIMIT, cleanText } from "@nearfield/rules";
import type { Match } from "../match.ts";
import Icon from "./Icon.svelte";
import Player from "./Player.svelte";

const { match }: { match: Match } = $props();
const hud = $derived(match.hud);
const lines = $derived(hud.panels.chat ? hud.chat : hud.chat.filter(({ untilMs }) => untilMs > hud.nowMs).slice(-5));
let draft = $state("");

function send(event: SubmitEvent): void {
  event.preventDefault();
  const text = cleanText(draft, CHAT_LIMIT);
  if (text) match.say(text);
  draft = "";
  hud.panels.chat = false;
}

function closeOnEscape(event: KeyboardEvent): void {
  if (event.code === "Escape" && !event.isComposing) hud.panels.chat = false;
}

function showNewest(log: HTMLElement): void {
  if (lines.length > 0) log.scrollTop = log.scrollHeight;
}
</script>

<div class={["log", { open: hud.panels.chat }]} role="log" aria-label="Team chat" {@attach showNewest}>
  {#each lines as { key, from, text } (key)}
    <p>
      <Player name={from.name} team={from.team} />:
      <bdi>{text}</bdi>
      {#if from.id !== hud.self?.id}
        <button type="button" title="Mute" aria-label="Mute {from.name}" onclick={() => hud.toggleMute(from)}>
          <Icon name="silence" />
        </button>
      {/if}
    </p>
  {/each}
</div>
{#if hud.panels.chat}
  {#if hud.mutedByHost}
    <p class="muted" role="status">The host has muted you. Your chat and map pings reach nobody.</p>
  {/if}
  <form onsubmit={send}>
    <input
      type="text"
      dir="auto"
      aria-label="Message to your team"
      placeholder="Message to your team"
      autocomplete="off"
      enterkeyhint="send"
      maxlength={CHAT_LIMIT}
      bind:value={draft}
      onkeydown={closeOnEscape}
      {@attach (field) => field.focus()}
    >
  </form>
{/if}

<style>
.log {
  max-height: var(--chat-height, 30vh);
  overflow: hidden;
  font-size: 14px;
}

.open {
  overflow-y: auto;
  pointer-events: auto;
  user-select: text;
}

p {
  width: fit-content;
  max-width: 100%;
  margin-top: 3px;
  padding: 3px 9px;
  overflow: hidden;
  border-radius: 8px;
  background: var(--panel);
  overflow-wrap: anywhere;
}

.muted {
  margin-bottom: 3px;
  background: #a32a3a;
  font-size: 14px;
}

button {
  padding: 0 4px;
  background: none;
  color: var(--muted);
}
</style>
