<script lang="ts">
import type { Rules } from "@nearfield/rules";
import { teamLook } from "../../art/teams.ts";
import type { Hud } from "../hud.svelte.ts";
import { verdictOf } from "../verdict.ts";
import Emblem from "./Emblem.svelte";
import Icon from "./Icon.svelte";
import Player from "./Player.svelte";

const { hud, rules }: { hud: Hud; rules: Rules } = $props();
const rows = $derived(hud.board?.rows ?? []);
const deadly = $derived(rules.killPoints > 0 || rows.some(({ kills, deaths }) => kills + deaths > 0));
const over = $derived(hud.standings?.over ?? false);

const verdict = $derived(hud.standings?.over ? verdictOf(hud.standings, hud.board, hud.self?.id) : "Scoreboard");
</script>

<section class="panel" aria-label={over ? "Result" : "Scoreboard"}>
  <h2 class={{ over }}>{verdict}</h2>
  {#if rules.teamScoring}
    <ul>
      {#each hud.standings?.scores ?? [] as score, team (team)}
        <li><Emblem {team} /> {teamLook(team).name} <b>{score}</b></li>
      {/each}
    </ul>
  {/if}
  <div class="rows">
    <table>
      <thead>
        <tr>
          <th scope="col">Player</th>
          <th scope="col">Points</th>
          {#if deadly}
            <th scope="col">Kills</th>
            <th scope="col">Deaths</th>
          {/if}
        </tr>
      </thead>
      <tbody>
        {#each rows as row (row.id)}
          <tr class={{ mine: row.id === hud.self?.id }}>
            <td>
              <div class="who">
                <Player name={row.name} team={row.team} />
                {#if row.bot}
                  <small>bot</small>
                {:else if row.id !== hud.self?.id}
                  <button
                    type="button"
                    aria-label="{hud.isMuted(row) ? "Unmute" : "Mute"} {row.name}"
                    onclick={() => hud.toggleMute(row)}
                  >
                    <Icon name={hud.isMuted(row) ? "silence" : "sound"} />
                  </button>
                {/if}
              </div>
            </td>
            <td>{row.score}</td>
            {#if deadly}
              <td>{row.kills}</td>
              <td>{row.deaths}</td>
            {/if}
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
  <p>
    {#if over}
      Next match in {hud.clockS} s
    {:else}
      People: {hud.standings?.people ?? 0} · Bots: {hud.standings?.bots ?? 0}
    {/if}
  </p>
</section>

<style>
section {
  position: absolute;
  top: 50%;
  left: 50%;
  display: flex;
  flex-direction: column;
  gap: 8px;
  width: min(460px, 100%);
  max-height: 76%;
  padding: 14px 16px;
  translate: -50% -50%;
  background: #141b2df2;
  text-align: center;
  pointer-events: auto;
}

.over {
  color: var(--gold);
  font-size: clamp(22px, 5vmin, 34px);
}

ul {
  display: flex;
  flex-wrap: wrap;
  gap: 2px 18px;
  justify-content: center;
}

.rows {
  overflow-y: auto;
}

table {
  width: 100%;
  border-collapse: collapse;
  font-size: 14px;
  text-align: right;
}

th,
td {
  padding: 3px 8px;
}

tr > :first-child {
  text-align: left;
}

/* A long name is cut short, and does not push the figures out of sight. */
td:first-child {
  width: 100%;
  max-width: 0;
}

.who {
  display: flex;
  gap: 4px;
  align-items: baseline;
}

tbody tr:nth-child(odd) {
  background: #ffffff0c;
}

/* It stays in sight however far down it is. */
tbody tr.mine {
  position: sticky;
  inset-block: 0;
  background: #484333;
}

th,
small,
p,
button {
  color: var(--muted);
}

button {
  padding: 0 5px;
  background: none;
}

@media (max-width: 420px) {
  section {
    padding-inline: 8px;
  }

  th,
  td {
    padding-inline: 4px;
    font-size: 13px;
  }
}
</style>
