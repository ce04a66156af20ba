import type { Scene, SceneAvatar, SceneItem } from "@nearfield/client-core";
import type { Topology } from "@nearfield/protocol";
import type { Game } from "@nearfield/rules";
import { autoDetectRenderer, type Renderer, Ticker } from "pixi.js";
import { crest } from "../art/props.ts";
import { footRing } from "../art/signs.ts";
import { basesOf } from "../skins/landmarks.ts";
import type { Skin } from "../skins/skin.ts";
import { AvatarLayer } from "./avatars.ts";
import { chooseBackend } from "./backend.ts";
import { Camera } from "./camera.ts";
import { Effects } from "./effects.ts";
import { type Beacon, drawBeacon, drawRoute } from "./guides.ts";
import { drawItem, drawItemGround, drawProjectile } from "./items.ts";
import { drawMargins } from "./margins.ts";
import { drawMist, drawThreats } from "./periphery.ts";
import { drawLeases, drawRegions } from "./regions.ts";
import { Stage } from "./stage.ts";
import { TerrainLayer } from "./terrain.ts";

export interface Annotations {
  readonly beacons?: readonly Beacon[];
  /** The avatar that the player has picked to attack. */
  readonly target?: number | undefined;
  /** Present while the network overlay is on. */
  readonly network?: { readonly topology: Topology | undefined } | undefined;
}

/** The most canvas pixels worth filling each frame. A denser screen is scaled up to. */
const PIXEL_BUDGET = { webgl: 5_200_000, canvas: 2_100_000 };

const CROWD_SLACK = 3;

/** Draws scenes of one game on a canvas that fills its host. It knows nothing of where the scenes come from. */
export class WorldView {
  readonly camera = new Camera();
  readonly #game: Game;
  readonly #skin: Skin;
  readonly #host: HTMLElement;
  readonly #renderer: Renderer;
  readonly #stage = new Stage(this.camera);
  readonly #avatars: AvatarLayer;
  readonly effects: Effects;
  readonly #calm = matchMedia("(prefers-reduced-motion: reduce)");
  #terrain: TerrainLayer | undefined;
  /** About how many avatars are on screen. It lags, so that names do not flicker as one walks in and out. */
  #crowd = 0;
  #resized = true;

  static async create(game: Game, skin: Skin, host: HTMLElement): Promise<WorldView> {
    const renderer = await autoDetectRenderer({
      preference: [chooseBackend(), "canvas"],
      skipExtensionImports: true,
      clearBeforeRender: false,
      // The layers destroy their own textures, and nothing else needs Pixi's timers.
      gcActive: false,
    });
    Ticker.system.stop();
    return new WorldView(game, skin, host, renderer);
  }

  private constructor(game: Game, skin: Skin, host: HTMLElement, renderer: Renderer) {
    this.#game = game;
    this.#skin = skin;
    this.#host = host;
    this.#renderer = renderer;
    this.#avatars = new AvatarLayer(skin, game.rules.teamScoring !== undefined);
    this.effects = new Effects(game, this.camera, this.#avatars);
    renderer.canvas.style.cssText = "display: block; width: 100%; height: 100%";
    host.append(renderer.canvas);
    new ResizeObserver(() => {
      this.#resized = true;
    }).observe(host);
  }

  draw(scene: Scene, nowMs: number, { beacons = [], target, network }: Annotations = {}): void {
    if (this.#resized) this.#fit();
    const stage = this.#stage;
    const self = scene.self?.avatar;
    this.camera.centreOn(scene.focus.x + (this.#calm.matches ? 0 : this.effects.shakeTiles(nowMs)), scene.focus.y);
    this.#avatars.expire(nowMs);
    const avatars = scene.avatars.filter((avatar) => this.camera.shows(avatar, 1.5));
    if (Math.abs(avatars.length - this.#crowd) > CROWD_SLACK) this.#crowd = avatars.length;
    const items = scene.items.filter((item) => this.camera.shows(item, 3.2));

    this.#terrain?.draw(stage, nowMs);
    basesOf(this.#game).forEach((base, team) => {
      if (this.camera.shows(base, 3)) stage.put(crest(team), base.x, base.y);
    });
    if (network && this.#game.settings.topology === "replicated") drawMargins(stage, avatars);
    else if (network) drawRegions(stage, this.#game, network.topology);
    for (const item of items) drawItemGround(stage, this.#game, item, nowMs);
    if (scene.self) drawRoute(stage, scene.self.avatar, scene.self.route, nowMs);
    for (const avatar of avatars) {
      this.#avatars.drawUnderfoot(stage, avatar);
      if (avatar.id === target) stage.put(footRing("#ff5a4a"), avatar.x, avatar.y);
    }

    const upright: (SceneAvatar | SceneItem)[] = [...avatars, ...items].sort((a, b) => a.y - b.y);
    for (const thing of upright) {
      // A game may give its avatars any field but the engine's own.
      if (!("className" in thing)) drawItem(stage, this.#game, this.#skin, thing, nowMs);
      else if (thing.id !== self?.id) this.#avatars.drawBody(stage, thing, nowMs);
    }
    for (const projectile of scene.projectiles) drawProjectile(stage, this.#skin, projectile);

    for (const avatar of avatars) {
      if (avatar.id !== self?.id) this.#avatars.drawOverhead(stage, avatar, false, this.#crowd);
    }
    if (self) {
      this.#avatars.drawSelf(stage, self, nowMs);
      this.#avatars.drawOverhead(stage, self, true, this.#crowd);
    }
    if (network) drawLeases(stage, scene);
    this.effects.particles.draw(stage, nowMs);
    drawMist(stage, scene.focus);
    for (const beacon of beacons) drawBeacon(stage, beacon, nowMs);
    drawThreats(stage, this.#game, scene);

    stage.finish();
    this.#renderer.render(stage.root);
  }

  #fit(): void {
    this.#resized = false;
    const { clientWidth, clientHeight } = this.#host;
    const budgetPx = PIXEL_BUDGET[this.#renderer.name === "canvas" ? "canvas" : "webgl"];
    const density = Math.min(devicePixelRatio, 2, Math.sqrt(budgetPx / (clientWidth * clientHeight)));
    const tilePx = this.camera.tilePx;
    this.camera.fit(clientWidth, clientHeight, density);
    this.#renderer.resize(this.camera.widthPx, this.camera.heightPx);
    if (this.#terrain && tilePx === this.camera.tilePx) return;
    this.#stage.forget();
    this.#terrain?.destroy();
    this.#terrain = new TerrainLayer(this.#game.map, this.camera.tilePx);
  }
}
