<script lang="ts">
import { teamLook } from "../../art/teams.ts";
import type { Hud } from "../hud.svelte.ts";
import Emblem from "./Emblem.svelte";
import Icon from "./Icon.svelte";

const { hud }: { hud: Hud } = $props();
const TEAMS_SHOWN = 4;
/** The player's own team and the leaders. The scoreboard has the rest. */
const scores = $derived(
  (hud.standings?.scores ?? [])
    .map((score, team) => ({ score, team }))
    .sort((a, b) => Number(b.team === hud.self?.team) - Number(a.team === hud.self?.team) || b.score - a.score)
    .slice(0, TEAMS_SHOWN)
    .sort((a, b) => a.team - b.team),
);
const clockS = $derived(hud.standings?.over ? 0 : hud.clockS);
const leader = $derived(scores.length > 0 ? undefined : hud.board?.rows[0]);
</script>

{#if hud.standings}
  <section class={["panel", { many: scores.length > 2 }]} aria-label="Scores">
    <span class={["clock", { late: clockS <= 30 }]} role="timer" style:order={Math.ceil(scores.length / 2) * 2 - 1}>
      {Math.floor(clockS / 60)}:{String(clockS % 60).padStart(2, "0")}
    </span>
    {#each scores as { score, team }, place (team)}
      <span
        class={["team", { mine: team === hud.self?.team }]}
        style:order={place * 2}
        style:--team={teamLook(team).colour}
      >
        <Emblem {team} />
        <b>{score}</b>
        {#if hud.standings.flags.length > 0}
          <small title="Flags held">
            <Icon name="flag" />{hud.standings.flags.filter((holder) => holder === team).length}
          </small>
        {/if}
      </span>
    {/each}
    {#if leader}
      <span class="team"><Icon name="board" /><bdi>{leader.name}</bdi><b>{leader.score}</b></span>
    {/if}
  </section>
{/if}

<style>
section {
  display: flex;
  flex-wrap: wrap;
  gap: 4px;
  align-items: center;
  justify-content: center;
  padding: 4px;
  font-size: 20px;
  font-variant-numeric: tabular-nums;
}

.clock {
  padding: 0 0.45em;
  font-weight: 700;
}

.late {
  color: var(--gold);
}

.team {
  display: flex;
  gap: 0.3em;
  align-items: center;
  padding: 0.15em 0.45em;
  border-radius: 8px;
  background: color-mix(in srgb, var(--team, #fff) 22%, transparent);
}

.mine {
  box-shadow: inset 0 0 0 2px var(--team);
}

small {
  color: #dfe4ee;
  font-size: 0.65em;
  font-weight: 700;
}

@media (max-width: 1000px) {
  section {
    font-size: 16px;
  }

  .many {
    font-size: 13px;
  }

  .many small {
    display: none;
  }
}

@media (max-width: 420px) {
  section {
    font-size: 13px;
  }
}

@media (max-width: 700px) {
  .many {
    gap: 2px;
    font-size: 11px;
  }
}
</style>
