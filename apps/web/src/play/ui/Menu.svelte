<script lang="ts">
import { type Action, actionsIn, DEFAULT_BINDINGS, isBindable, keyName, rebind } from "../input/bindings.ts";
import type { Match } from "../match.ts";
import { preferences } from "../preferences.svelte.ts";

const { match }: { match: Match } = $props();
const hud = $derived(match.hud);
const { game, skin } = $derived(match);
const actions = $derived(
  actionsIn(
    game.weapons.length > 0,
    game.rules.abilities.map(({ name }) => skin.ability(name).title),
  ),
);
/** The action that takes the next key pressed. */
let listening: Action | undefined = $state();

function capture(event: KeyboardEvent): void {
  if (!listening) return;
  if (event.code !== "Tab") event.preventDefault();
  if (isBindable(event.code)) preferences.bindings = rebind(preferences.bindings, listening, event.code);
  listening = undefined;
}

function close(): void {
  hud.panels.menu = false;
}
</script>

<dialog class="panel" aria-label="Menu" onclose={close} onkeydown={capture} {@attach (dialog) => dialog.showModal()}>
  <div class="row">
    <button class="primary" type="button" onclick={close}>Back to the game</button>
    <button type="button" onclick={() => match.leave()}>
      {game.rules.classes.length > 1 ? "Leave, or change class" : "Leave"}
    </button>
  </div>
  {#if hud.self}
    <label>
      <h3>Invite link</h3>
      <input type="text" readonly value={match.inviteLink} onfocus={(event) => event.currentTarget.select()}>
    </label>
  {/if}
  <h3>Keys</h3>
  <div class="keys">
    {#each actions as [action, title] (action)}
      <button type="button" aria-pressed={listening === action} onclick={() => (listening = action)}>
        {title}
        <kbd>{listening === action ? "Press a key" : keyName(preferences.bindings[action])}</kbd>
      </button>
    {/each}
    <button type="button" onclick={() => (preferences.bindings = DEFAULT_BINDINGS)}>Reset the keys</button>
  </div>
  {#if hud.muted.length > 0}
    <h3>Muted</h3>
    <div class="row">
      {#each hud.muted as player (player.person)}
        <button type="button" onclick={() => hud.toggleMute(player)}>Unmute <bdi>{player.name}</bdi></button>
      {/each}
    </div>
  {/if}
</dialog>

<style>
dialog {
  width: 480px;
  padding: 18px;
  background: var(--ink);
  color: inherit;
}

dialog::backdrop {
  background: #141b2d80;
}

h3 {
  margin: 16px 0 6px;
  color: var(--muted);
  font-size: 14px;
}

.row {
  display: flex;
  flex-wrap: wrap;
  gap: 10px;
}

.row button {
  flex: auto;
  padding: 10px 14px;
}

.keys {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(190px, 1fr));
  gap: 5px;
}

.keys button {
  display: flex;
  align-items: center;
  justify-content: space-between;
  font-weight: 400;
}
</style>
