<script lang="ts">
import type { Skin } from "../../skins/skin.ts";
import type { Hud } from "../hud.svelte.ts";
import Icon from "./Icon.svelte";
import Player from "./Player.svelte";

const { hud, skin }: { hud: Hud; skin: Skin } = $props();
</script>

<ol aria-label="Kill feed">
  {#each hud.feed as { key, killer, victim, weapon } (key)}
    <li class={{ mine: killer.id === hud.self?.id || victim.id === hud.self?.id }}>
      <Player name={killer.name} team={killer.team} />
      <Icon path={skin.weapon(weapon).icon} /><span class="unseen">defeated</span>
      <Player name={victim.name} team={victim.team} />
    </li>
  {/each}
</ol>

<style>
ol {
  display: grid;
  gap: 3px;
  justify-items: end;
  font-size: 13px;
}

li {
  display: flex;
  gap: 7px;
  align-items: center;
  padding: 3px 9px;
  border-radius: 8px;
  background: var(--panel);
}

.mine {
  box-shadow: inset 0 0 0 1.5px var(--gold);
}

@media (max-width: 700px), (max-height: 460px) {
  ol {
    font-size: 11px;
  }

  li:nth-last-child(n + 3) {
    display: none;
  }
}
</style>
