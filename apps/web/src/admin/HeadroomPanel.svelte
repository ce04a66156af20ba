<script lang="ts">
import { USUAL_LIMITS } from "@nearfield/capacity";
import type { CensusView } from "@nearfield/control/admin-view";
import { formatWhole } from "./figures.ts";
import { headroomOf, LEAST_PLAYERS } from "./headroom.ts";

const ROUGHLY = new Intl.NumberFormat("en-GB", { maximumSignificantDigits: 2 });

const { census }: { census: CensusView } = $props();
const headroom = $derived(headroomOf(census));
</script>

<section class="panel">
  <h2>Headroom</h2>
  {#if headroom}
    {const { players, inView, capacity, cap } = $derived(headroom)}
    <meter aria-label="Players, of the forecast's most" value={players} max={capacity.players}></meter>
    <p>
      {#if capacity.players > players}
        Forecast: room for about <b>{ROUGHLY.format(capacity.players - players)}</b> more players.
      {:else}
        Forecast: <b>no room</b> for more players.
      {/if}
      {#if capacity.limitedBy}
        First to run out: <b>{capacity.limitedBy.part} {capacity.limitedBy.resource}</b>.
      {/if}
      {#if cap < capacity.players}
        The proxies are set to admit {cap} in all.
      {/if}
    </p>
    <p class="note">
      Scaled from the CPU time of the last seconds, if newcomers gather as these {players} do (each sees
      {inView.toFixed(1)} others) and each process has {formatWhole(USUAL_LIMITS.cores, "%")} of a core to itself.
    </p>
  {:else}
    <p class="note">A forecast needs {LEAST_PLAYERS} players or more.</p>
  {/if}
</section>

<style>
meter {
  width: 100%;
}

p {
  font-size: 14px;
}
</style>
