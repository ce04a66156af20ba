<script lang="ts">
import { teamLook } from "../../art/teams.ts";
import Emblem from "./Emblem.svelte";

const { name, team }: { name: string; team: number } = $props();
</script>

<span style:color={teamLook(team).light}><Emblem {team} /><bdi>{name}</bdi></span>

<style>
span {
  display: inline-flex;
  gap: 0.3em;
  align-items: baseline;
  min-width: 0;
  max-width: 100%;
  font-weight: 700;
}

bdi {
  min-width: 0;
  max-width: 12em;
  text-overflow: ellipsis;
  white-space: nowrap;
}
</style>
