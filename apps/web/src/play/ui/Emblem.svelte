<script lang="ts">
import { teamLook } from "../../art/teams.ts";

const { team }: { team: number | undefined } = $props();
const look = $derived(teamLook(team));
</script>

<svg viewBox="-11 -11 22 22" role="img" aria-label={look.name}>
  <path d={look.emblem} fill={look.colour} stroke={look.light} stroke-width="1.5" stroke-linejoin="round" />
</svg>

<style>
svg {
  flex: none;
  width: 0.95em;
  height: 0.95em;
  vertical-align: -0.12em;
}
</style>
