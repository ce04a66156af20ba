<script lang="ts">
import { teamLook } from "../art/teams.ts";
import { ALARM_COLOUR, LEASE_COLOUR, SITES } from "./looks.ts";

const { fighting }: { fighting: boolean } = $props();
const [first, second] = SITES.map(({ team }) => teamLook(team).colour);
</script>

<ul aria-label="Legend">
  <li>
    <svg viewBox="0 0 30 16" aria-hidden="true">
      <circle cx="8" cy="8" r="6" fill={first} />
      <circle cx="22" cy="8" r="6" fill={second} />
    </svg>
    Players at sites A and B, as a spectator at A sees them
  </li>
  <li>
    <svg viewBox="0 0 30 16" aria-hidden="true">
      <path d="M2 8H20" stroke={ALARM_COLOUR} stroke-width="3" />
      <circle cx="22" cy="8" r="6" fill="#c9cfdb" />
    </svg>
    Ghost: the true position
  </li>
  {#if fighting}
    <li>
      <svg viewBox="0 0 30 16" aria-hidden="true">
        <path d="M17 1C29 3 29 13 17 15C23 12 23 4 17 1z" fill="#fff" />
      </svg>
      A blow that awaits its verdict
    </li>
  {/if}
  <li>
    <svg viewBox="0 0 30 16" aria-hidden="true">
      <circle cx="20" cy="8" r="7" fill="{LEASE_COLOUR}2c" stroke={LEASE_COLOUR} stroke-width="1.5" />
    </svg>
    Lease: the player decides alone
  </li>
  <li>
    <svg viewBox="0 0 30 16" aria-hidden="true">
      <path d="M2 8H22" stroke={second} stroke-width="3" />
      <circle cx="23" cy="8" r="5" fill={second} />
    </svg>
    {fighting ? "A turn, blow or verdict" : "A turn"} on its way
  </li>
  <li>
    <svg viewBox="0 0 30 16" aria-hidden="true">
      <circle cx="25" cy="8" r="2" fill="currentColor" />
    </svg>
    Other packets
  </li>
  <li>
    <svg viewBox="0 0 30 16" aria-hidden="true">
      <path d="M18 4l8 8m0-8l-8 8" stroke={ALARM_COLOUR} stroke-width="2" />
    </svg>
    Lost or held up
  </li>
</ul>

<style>
ul {
  display: flex;
  flex-wrap: wrap;
  gap: 2px 18px;
  justify-content: center;
  color: var(--muted);
  font-size: 13px;
}

li {
  display: flex;
  gap: 6px;
  align-items: center;
}

svg {
  flex: none;
  width: 30px;
}
</style>
