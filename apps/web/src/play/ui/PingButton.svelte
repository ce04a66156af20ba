<script lang="ts">
import type { Match } from "../match.ts";
import { TRANSPORT_TITLES } from "../net/transports.ts";

const { match }: { match: Match } = $props();
const { panels, network } = $derived(match.hud);
</script>

<button
  class="panel"
  type="button"
  title="Network overlay"
  aria-pressed={panels.network}
  onclick={() => match.toggle("network")}
>
  <span class="unseen">Network overlay:</span>
  {network.transport ? `${TRANSPORT_TITLES[network.transport]} · ${network.pingMs} ms` : "Not connected"}
</button>

<style>
button {
  min-width: 122px;
  height: 24px;
  padding: 0 9px;
  border-radius: 10px;
  color: var(--muted);
  font-size: 12px;
}

button:hover,
button[aria-pressed="true"] {
  background: #3a4770;
}
</style>
