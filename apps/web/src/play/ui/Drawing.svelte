<script lang="ts">
import { type Picture, print } from "../../art/brush.ts";

const { picture }: { picture: Picture } = $props();

function paint(canvas: HTMLCanvasElement): void {
  const printed = print(picture, 112).canvas;
  canvas.width = printed.width;
  canvas.height = printed.height;
  canvas.getContext("2d")?.drawImage(printed, 0, 0);
}
</script>

<canvas {@attach paint}></canvas>

<style>
canvas {
  display: block;
  width: 100%;
  height: 100%;
  object-fit: contain;
}
</style>
