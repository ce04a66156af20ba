<script lang="ts">
import type { Match } from "../match.ts";

const { match }: { match: Match } = $props();

function onPointerDown(event: PointerEvent): void {
  const { map } = match.game;
  const box = match.minimap.canvas.getBoundingClientRect();
  const at = { x: (event.offsetX / box.width) * map.width, y: (event.offsetY / box.height) * map.height };
  const pings = event.button === 2 || event.altKey || event.pointerType === "touch";
  if (pings && match.hud.self) match.mark(at);
  else match.pilot.goTo(at, performance.now());
}
</script>

<div
  role="img"
  aria-label="Minimap"
  onpointerdown={onPointerDown}
  oncontextmenu={(event) => event.preventDefault()}
  {@attach (frame) => frame.replaceChildren(match.minimap.canvas)}
></div>

<style>
div {
  overflow: hidden;
  border: 3px solid var(--ink);
  border-radius: 10px;
  cursor: pointer;
  pointer-events: auto;
  touch-action: none;
}

div :global(canvas) {
  display: block;
  max-width: var(--map-size);
  max-height: var(--map-size);
}
</style>
