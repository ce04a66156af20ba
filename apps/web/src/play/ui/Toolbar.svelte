<script lang="ts">
import type { Match } from "../match.ts";
import { preferences } from "../preferences.svelte.ts";
import Icon, { type IconName } from "./Icon.svelte";

const { match }: { match: Match } = $props();
const { panels } = $derived(match.hud);

async function invite(): Promise<void> {
  try {
    await navigator.clipboard.writeText(match.inviteLink);
    match.hud.notify("Invite link copied: send it to a friend", performance.now());
  } catch {
    // There is no clipboard on plain HTTP, but the menu shows the link.
    panels.menu = true;
  }
}
</script>

{#snippet tool(title: string, icon: IconName, act: () => void, pressed?: boolean)}
  <button class="panel" type="button" {title} aria-label={title} aria-pressed={pressed} onclick={act}>
    <Icon name={icon} />
  </button>
{/snippet}

<nav aria-label="Tools">
  {@render tool("Menu", "menu", () => (panels.menu = true))}
  {@render tool("Scoreboard", "board", () => match.toggle("board"), panels.board)}
  {@render tool(
    "Sound",
    preferences.general.sound ? "sound" : "silence",
    () => match.toggle("sound"),
    preferences.general.sound,
  )}
  {#if match.hud.self}
    {@render tool("Chat", "chat", () => match.toggle("chat"), panels.chat)}
    {@render tool("Invite a friend", "invite", invite)}
  {/if}
</nav>

<style>
nav {
  display: flex;
  gap: 4px;
}

button {
  width: 38px;
  height: 38px;
  padding: 0;
  border-radius: 10px;
  font-size: 17px;
}

button:hover {
  background: #3a4770;
}
</style>
