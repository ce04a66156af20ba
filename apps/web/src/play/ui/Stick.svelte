<script lang="ts">
import { onDestroy, type Snippet } from "svelte";

interface Props {
  label: string;
  /** The angle is `undefined` near the centre. */
  moved(angle: number | undefined, held: boolean): void;
  children?: Snippet;
}

const { label, moved, children }: Props = $props();
const DEAD_PX = 14;
const TRAVEL_PX = 38;
/** A thumb trembles, and every change of heading is a packet. */
const STEP = Math.PI / 12;
let finger: number | undefined;
let knob = $state({ x: 0, y: 0 });

function drag(event: PointerEvent & { currentTarget: HTMLElement }): void {
  if (event.type === "pointerdown") finger ??= event.pointerId;
  if (event.pointerId !== finger) return;
  const box = event.currentTarget.getBoundingClientRect();
  const x = event.clientX - box.left - box.width / 2;
  const y = event.clientY - box.top - box.height / 2;
  const length = Math.hypot(x, y);
  const share = Math.min(1, TRAVEL_PX / length);
  knob = { x: x * share, y: y * share };
  moved(length < (children ? TRAVEL_PX : DEAD_PX) ? undefined : Math.round(Math.atan2(y, x) / STEP) * STEP, true);
}

function release(event?: PointerEvent): void {
  if (finger === undefined || (event && event.pointerId !== finger)) return;
  finger = undefined;
  knob = { x: 0, y: 0 };
  moved(undefined, false);
}

onDestroy(release);
</script>

<div
  role="application"
  aria-label={label}
  onpointerdown={drag}
  onpointermove={drag}
  onpointerup={release}
  onpointercancel={release}
>
  <span style:translate="{knob.x}px {knob.y}px">{@render children?.()}</span>
</div>

<style>
div {
  display: grid;
  place-items: center;
  width: 124px;
  height: 124px;
  border: 2px solid #ffffff60;
  border-radius: 50%;
  background: #141b2d50;
  pointer-events: auto;
  touch-action: none;
}

span {
  width: 62px;
  height: 62px;
  border-radius: 50%;
  background: #ffffffc8;
  box-shadow: 0 3px 0 #141b2d60;
}
</style>
