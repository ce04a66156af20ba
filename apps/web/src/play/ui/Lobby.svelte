<script lang="ts">
import type { JoinRequest } from "@nearfield/client-core";
import { cleanText, type Game, NAME_LIMIT } from "@nearfield/rules";
import { TEAMS } from "../../art/teams.ts";
import type { Skin } from "../../skins/skin.ts";
import { preferences } from "../preferences.svelte.ts";
import { invitationIn } from "../seat.ts";
import ClassPicker from "./ClassPicker.svelte";
import Emblem from "./Emblem.svelte";

interface Props {
  game: Game | undefined;
  skin: Skin | undefined;
  waiting: boolean;
  /** The page cannot play until it is reloaded. */
  failed: boolean;
  trouble: string;
  /** The world has a join code. */
  locked: boolean;
  code: string;
  join(choice: Omit<JoinRequest, "key" | "party">): void;
}

let { game, skin, waiting, failed, trouble, locked, code = $bindable(), join }: Props = $props();
const { general } = preferences;
const invited = invitationIn(location.search) !== undefined;
const guestName = `Guest ${100 + Math.floor(Math.random() * 900)}`;
const hasTeams = $derived(game?.rules.teamScoring !== undefined);
const classes = $derived(game?.rules.classes.map(({ name }) => name) ?? []);
let team: number | "any" = $state("any");

function enter(spectator: boolean): void {
  join({
    name: cleanText(general.name, NAME_LIMIT) || guestName,
    className: general.className,
    team: team === "any" ? undefined : team,
    spectator,
  });
}

function submit(event: SubmitEvent): void {
  event.preventDefault();
  if (!failed) enter(false);
}

function lengthOf(seconds: number): string {
  return seconds % 60 === 0 ? `${seconds / 60}-minute` : `${seconds}-second`;
}

/** On a phone, focus would raise the keyboard over the page. */
function focusWithMouse(field: HTMLElement): void {
  if (matchMedia("(pointer: fine)").matches) field.focus();
}
</script>

<div class="lobby">
  <header>
    <h1>Nearfield</h1>
    <p>{skin?.tagline}</p>
  </header>
  <form class="panel" onsubmit={submit}>
    <label class="unseen" for="name">Name</label>
    <input
      id="name"
      type="text"
      dir="auto"
      autocomplete="nickname"
      spellcheck="false"
      maxlength={NAME_LIMIT}
      placeholder="Your name"
      bind:value={general.name}
      {@attach focusWithMouse}
    >
    {#if locked}
      <label class="code">
        Join code
        <input
          type="text"
          autocomplete="off"
          autocapitalize="off"
          spellcheck="false"
          maxlength="64"
          required
          bind:value={code}
        >
      </label>
    {/if}
    {#if skin && classes.length > 1}
      <ClassPicker bind:chosen={general.className} team={team === "any" ? 0 : team} {classes} {skin} />
    {/if}
    {#if invited}
      <p class="note">A friend invited you{hasTeams ? ": you will be on their team" : ""}.</p>
    {:else if hasTeams}
      <div class="teams" role="radiogroup" aria-label="Team">
        <label><input class="unseen" type="radio" name="team" value="any" bind:group={team}>Any team</label>
        {#each TEAMS.slice(0, game?.settings.teams ?? 0) as look, index (look)}
          <label>
            <input class="unseen" type="radio" name="team" aria-label={look.name} value={index} bind:group={team}>
            <Emblem team={index} />
            {look.name}
          </label>
        {/each}
      </div>
    {/if}
    <p class={["note", { trouble }]} role="status">
      {trouble || (game ? `${game.map.name} · ${lengthOf(game.settings.matchSeconds)} matches` : "Loading the world…")}
    </p>
    {#if failed}
      <button class="primary" type="button" onclick={() => location.reload()}>Reload</button>
    {:else}
      <div class="go">
        <button class="primary" type="submit" disabled={waiting}>Play</button>
        <button type="button" disabled={waiting} onclick={() => enter(true)}>Watch</button>
      </div>
    {/if}
    <p class="note"><a href="/lab/">Lab: see how the network works</a></p>
  </form>
</div>

<style>
.lobby {
  position: absolute;
  inset: 0;
  display: grid;
  gap: 2.2vh;
  place-content: safe center;
  grid-template-columns: minmax(0, 500px);
  padding: 10px;
  overflow-y: auto;
  background: radial-gradient(closest-side, #141b2d70, #141b2d00);
}

header {
  text-align: center;
  paint-order: stroke;
}

h1 {
  color: var(--gold);
  font-size: clamp(36px, min(12vh, 16vw), 88px);
  font-weight: 900;
  letter-spacing: -0.02em;
  line-height: 1.05;
  -webkit-text-stroke: 0.15em var(--ink);
  text-shadow: 0 0.14em 0 var(--ink);
}

header p {
  margin-top: 6px;
  font-size: 19px;
  font-weight: 700;
  -webkit-text-stroke: 5px var(--ink);
}

form {
  display: grid;
  gap: clamp(7px, 1.7vh, 13px);
  padding: clamp(10px, 2.4vh, 18px);
  border-radius: 18px;
  background: #141b2df2;
  box-shadow: 0 8px 0 #0b101c66;
}

#name {
  font-size: 18px;
  font-weight: 700;
  text-align: center;
}

.code {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  gap: 10px;
  align-items: center;
  font-weight: 700;
}

.teams {
  display: flex;
  flex-wrap: wrap;
  gap: 6px;
}

.teams label {
  position: relative;
  flex: 1;
  padding: 5px 8px;
  border: 2px solid transparent;
  border-radius: 9px;
  background: var(--raised);
  font-size: 14px;
  font-weight: 700;
  text-align: center;
  white-space: nowrap;
  cursor: pointer;
}

.teams label:has(:checked) {
  border-color: var(--gold);
}

.go {
  display: grid;
  grid-template-columns: 3fr 1fr;
  gap: 10px;
}

.primary {
  font-size: 26px;
  font-weight: 900;
}

.note {
  color: var(--muted);
  font-size: 13px;
  text-align: center;
}

a {
  color: inherit;
}

.trouble {
  color: var(--gold);
  font-weight: 700;
}

@media (max-height: 460px) {
  header p {
    display: none;
  }

  .primary {
    font-size: 20px;
  }
}

@media (max-height: 370px) {
  header {
    display: none;
  }
}
</style>
