import { Container, Sprite, Texture } from "pixi.js";
import { type Picture, print } from "../art/brush.ts";
import type { Camera } from "./camera.ts";
import { TextureCache, textureOf } from "./texture-cache.ts";

const PICTURE_LIMIT = 1500;

/** Pooled sprites that are laid out afresh each frame. What is put later is drawn on top. */
export class Stage {
  readonly root = new Container();
  readonly camera: Camera;
  readonly #sprites: Sprite[] = [];
  readonly #textures = new TextureCache<string>();
  #used = 0;
  #shown = 0;

  constructor(camera: Camera) {
    this.camera = camera;
  }

  /** `x` and `y` are in tiles. The caller may turn, scale or fade the sprite, for this frame only. */
  put(picture: Picture, x: number, y: number): Sprite {
    let texture = this.#textures.get(picture.key);
    if (!texture) {
      const { canvas, originX, originY } = print(picture, this.camera.tilePx);
      texture = this.#textures.add(picture.key, textureOf(canvas, originX, originY));
    }
    return this.putTexture(texture, x, y);
  }

  putTexture(texture: Texture, x: number, y: number): Sprite {
    let sprite = this.#sprites[this.#used++];
    if (!sprite) {
      sprite = this.root.addChild(new Sprite());
      this.#sprites.push(sprite);
    }
    if (sprite.texture !== texture) {
      sprite.texture = texture;
      sprite.anchor.set(texture.defaultAnchor?.x, texture.defaultAnchor?.y);
    }
    sprite.position.set(this.camera.canvasX(x), this.camera.canvasY(y));
    sprite.scale.set(1);
    sprite.rotation = 0;
    sprite.alpha = 1;
    sprite.visible = true;
    return sprite;
  }

  /** Hides the sprites that this frame did not use. */
  finish(): void {
    for (const sprite of this.#sprites.slice(this.#used, this.#shown)) {
      sprite.visible = false;
      sprite.texture = Texture.EMPTY;
    }
    this.#shown = this.#used;
    this.#used = 0;
    this.#textures.endFrame(PICTURE_LIMIT);
  }

  /** Between frames, drops every print: they fit one tile size only. */
  forget(): void {
    this.finish();
    this.#textures.endFrame(0);
  }
}
