<script lang="ts">
import type { CensusView } from "@nearfield/control/admin-view";
import { formatAge } from "./figures.ts";

const { proxies, refused }: Pick<CensusView, "proxies" | "refused"> = $props();
</script>

{#each refused as { id, name, message } (id)}
  <article aria-label="Refused proxy">
    <h2>The proxy <bdi>{name}</bdi> could not join</h2>
    <p>{message}</p>
  </article>
{/each}

{#each proxies as { id, name, blame, players } (id)}
  {#if blame}
    <article aria-label="Blamed proxy">
      <h2>The proxy <bdi>{name}</bdi> is blamed</h2>
      <dl>
        <dt>Evidence</dt>
        <dd>
          A region server caught it contradicting itself three times in about a minute.
          {blame.evidence}
          Loss, delay and cheating players cannot cause this.
        </dd>
        <dt>It has lost</dt>
        <dd>
          The right to decide hits and pickups, its leases and the fast path, for {formatAge(blame.leftSeconds)} more.
          Its players ({players} now) play on, with the delay of the server.
        </dd>
        <dt>You can</dt>
        <dd>Ask its operator what they run, or put it out with <code>nearfield token revoke</code> and its name.</dd>
      </dl>
    </article>
  {/if}
{/each}

<style>
article {
  grid-column: 1 / -1;
  order: -1;
  padding: 12px 16px;
  border: 1px solid #d8556a;
  border-radius: 12px;
  background: #561a26;
  overflow-wrap: anywhere;
}

dl {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  gap: 4px 14px;
  margin-top: 6px;
  font-size: 14px;
}

dt {
  font-weight: 700;
  white-space: nowrap;
}
</style>
