<script lang="ts">
import type { JoinRequest } from "@nearfield/client-core";
import { createGame } from "@nearfield/games";
import type { Game } from "@nearfield/rules";
import { onMount } from "svelte";
import { WorldView } from "../render/view.ts";
import type { Skin } from "../skins/skin.ts";
import { skinOf } from "../skins/skin-of.ts";
import { backdropOf } from "./backdrop.ts";
import { type Ending, Match, type Venue } from "./match.ts";
import { installGameOf } from "./net/game-script.ts";
import { awaitListing } from "./net/listing.ts";
import { preferences } from "./preferences.svelte.ts";
import { exposeProbe } from "./probe.ts";
import { giveUpSeat, knownJoinCode, rememberJoinCode, savedSeat, takeSeat } from "./seat.ts";
import Lobby from "./ui/Lobby.svelte";
import Panels from "./ui/Panels.svelte";

/** The lobby's scenery is not worth a full frame rate. */
const BACKDROP_FRAME_MS = 30;
const ENDINGS: Record<Ending, string> = {
  left: "",
  outdated: "",
  version: "This page and the world are different versions of Nearfield. Reload the page to play.",
  replaced: "Your avatar is now played in another tab.",
  removed: "The world removed your avatar. You can join again.",
  name: "The world did not accept that name. Try another.",
  code: "This world asks for its join code. Its owner can tell you.",
  guesses: "Too many wrong codes. Try again in a minute.",
  banned: "You are banned from this world.",
};

let surface: HTMLElement;
/** Known a moment before the venue is ready. */
let played: { game: Game; skin: Skin } | undefined = $state.raw();
let venue: Venue | undefined = $state.raw();
let match: Match | undefined = $state.raw();
/** Set from the moment the player asks to join, which may be before the world has loaded. */
let request: JoinRequest | undefined = $state.raw(savedSeat());
let trouble = $state("");
let code = $state(knownJoinCode());
let locked = $state(false);
/** Only a reload can help. */
let failed = $state(false);

exposeProbe(
  () => match,
  () => venue?.view.camera,
);
$effect(() => preferences.save());

function start(): void {
  if (!venue || !request) return;
  trouble = "";
  const shown = locked ? code.trim() : "";
  if (locked) rememberJoinCode(shown);
  // The choice may have been made in another game, or before this one was known.
  const className = venue.game.rules.classes.find(({ name }) => name === request?.className)?.name;
  match = new Match(venue, { ...request, className }, shown, (ending) => {
    if (ending === "outdated") return location.reload();
    locked ||= ending === "code";
    failed = ending === "version";
    // A secret is of no more use once another tab plays with it, or the world turns it away at the door.
    giveUpSeat({ keepSecret: ending !== "replaced" && (ending !== "removed" || match?.admitted === true) });
    match = undefined;
    request = undefined;
    trouble = ending === "code" && shown !== "" ? "That is not the join code." : ENDINGS[ending];
  });
}

function join(choice: Omit<JoinRequest, "key" | "party">): void {
  request = takeSeat(choice);
  start();
}

function fail(reason: string): void {
  failed = true;
  request = undefined;
  trouble = reason;
}

async function load(): Promise<void> {
  const directory = await awaitListing(location.origin, () => {
    trouble = "The world cannot be reached. Trying again…";
  });
  if (directory === "version") return fail(ENDINGS.version);
  locked = directory.locked;
  await installGameOf(directory.spec);
  const game = createGame(directory.spec);
  const skin = skinOf(game);
  played = { game, skin };
  const loading = WorldView.create(game, skin, surface);
  // While the renderer's code downloads. Left to the first click, it would cost a frame or two.
  game.pathfinder.warm();
  const view = await loading;
  const backdrop = backdropOf(game);
  trouble = "";
  venue = { directory, game, skin, view, surface };
  start();
  let backdropAtMs = 0;
  const frame = (): void => {
    requestAnimationFrame(frame);
    // The core's clock must not run backward, and a frame's own timestamp is older than the last message's.
    const nowMs = performance.now();
    if (match?.frame(nowMs) || request || nowMs - backdropAtMs < BACKDROP_FRAME_MS) return;
    backdropAtMs = nowMs;
    view.draw(backdrop(nowMs), nowMs);
  };
  requestAnimationFrame(frame);
}

onMount(() => {
  load().catch((error: Error) => fail(`The game could not start: ${error.message}`));
});
</script>

<main>
  <div class="world" bind:this={surface}></div>
  {#if match}
    {#key match}
      <Panels {match} />
    {/key}
  {:else}
    <Lobby game={played?.game} skin={played?.skin} waiting={!!request} {failed} {trouble} {locked} bind:code {join} />
  {/if}
</main>

<style>
main,
.world {
  position: fixed;
  inset: 0;
  overflow: hidden;
}

.world {
  background: #35703d;
  cursor: crosshair;
  touch-action: none;
  user-select: none;
}
</style>
