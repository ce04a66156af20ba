import { ImageSource, Texture } from "pixi.js";

/** It holds a bitmap, which a browser draws for less than it does a canvas that might have changed. */
export function textureOf(canvas: HTMLCanvasElement, originX = 0, originY = 0): Texture {
  const defaultAnchor = { x: originX / canvas.width, y: originY / canvas.height };
  const copy = new OffscreenCanvas(canvas.width, canvas.height);
  copy.getContext("2d")?.drawImage(canvas, 0, 0);
  const resource = copy.transferToImageBitmap();
  const source = new ImageSource({ resource });
  source.once("destroy", () => resource.close());
  return new Texture({ source, defaultAnchor });
}

/** Keeps the textures of the last frame, and beyond those the most recently used up to a limit. */
export class TextureCache<Key> {
  readonly #entries = new Map<Key, { readonly texture: Texture; usedInFrame: number }>();
  #frame = 0;

  get(key: Key): Texture | undefined {
    const entry = this.#entries.get(key);
    if (entry) entry.usedInFrame = this.#frame;
    return entry?.texture;
  }

  add(key: Key, texture: Texture): Texture {
    this.#entries.set(key, { texture, usedInFrame: this.#frame });
    return texture;
  }

  /** Call it once the frame is drawn. It trims well below the limit, so that most frames have nothing to sort. */
  endFrame(limit: number): void {
    if (this.#entries.size > limit) {
      const idle = [...this.#entries].filter(([, entry]) => entry.usedInFrame < this.#frame);
      idle.sort(([, a], [, b]) => a.usedInFrame - b.usedInFrame);
      for (const [key, { texture }] of idle.slice(0, Math.ceil(this.#entries.size - limit * 0.8))) {
        texture.destroy(true);
        this.#entries.delete(key);
      }
    }
    this.#frame++;
  }
}
