import type { Controls, Scene, SceneAvatar } from "@nearfield/client-core";
import { areEnemies, type Game, type Weapon } from "@nearfield/rules";
import { distance, type Point } from "@nearfield/world";
import { keptOnMap } from "./places.ts";

/** How near a click must be to an enemy's chest to pick it. */
const PICK_TILES = 0.95;
const CHASE_EVERY_MS = 250;
/** No step or correction goes this far between two frames. */
const LEAP_TILES = 4;
const PAN_TILES_PER_S = 18;

function nearest(avatars: readonly SceneAvatar[], to: Point, withinTiles: number): SceneAvatar | undefined {
  return avatars
    .filter((avatar) => distance(avatar, to) <= withinTiles)
    .sort((a, b) => distance(a, to) - distance(b, to))[0];
}

/** Where a held attack goes: to a place, in a direction, or at the nearest enemy. */
export type Aim = (() => Point) | number | "nearest";

/** Turns what a player means, by any device, into a core's controls. Held orders go on from frame to frame. */
export class Pilot {
  /** The enemy that was clicked. It is chased and attacked until it falls or another order comes. */
  target: number | undefined;
  /** False while the game keeps the avatar from using its weapon. A click on an enemy then walks. */
  armed = true;
  readonly #controls: Controls;
  readonly #game: Game;
  readonly #flush: () => void;
  /** The target of a chase that a death ended, until another order comes. */
  #lostTarget: number | undefined;
  #scene: Scene | undefined;
  #heading: number | undefined;
  #aim: Aim | undefined;
  #chasedAtMs: number | undefined;
  #gaze: Point | undefined;
  #updatedAtMs = 0;

  /** `flush` sends what the controls queued. */
  constructor(controls: Controls, game: Game, flush: () => void) {
    this.#controls = controls;
    this.#game = game;
    this.#flush = flush;
  }

  steer(heading: number | undefined, nowMs: number): void {
    if (heading === this.#heading) return;
    this.#heading = heading;
    this.#setTarget(undefined);
    if (this.#scene?.self) this.#controls.steer(heading, nowMs);
    this.#flush();
  }

  /** A click or a tap on the world: attacks the enemy there, or else walks. */
  point(at: Point, nowMs: number): void {
    const enemy = nearest(this.#enemies(), { x: at.x, y: at.y + 0.35 }, PICK_TILES);
    if (!enemy) {
      this.goTo(at, nowMs);
      return;
    }
    this.#setTarget(enemy.id);
    this.#chasedAtMs = Number.NEGATIVE_INFINITY;
    this.#fight(nowMs);
  }

  goTo(at: Point, nowMs: number): void {
    this.#setTarget(undefined);
    if (this.#scene?.self) this.#controls.walkTo(at.x, at.y, nowMs);
    else this.#look(at, nowMs);
    this.#flush();
  }

  /** Attacks now and after each cooldown, until called with `undefined`. */
  holdFire(aim: Aim | undefined, nowMs: number): void {
    this.#aim = aim;
    this.#fight(nowMs);
  }

  update(scene: Scene, nowMs: number): void {
    const elapsedS = Math.min(0.1, (nowMs - this.#updatedAtMs) / 1000);
    const revived = scene.self?.avatar.alive && !this.#scene?.self?.avatar.alive;
    // A new match puts the avatar at its base, and for a moment the old target is still in the scene.
    if (this.#scene && distance(this.#scene.focus, scene.focus) > LEAP_TILES) this.#setTarget(undefined);
    this.#scene = scene;
    this.#updatedAtMs = nowMs;
    if (revived) this.resume(nowMs);
    if (scene.self) this.#fight(nowMs);
    else if (this.#heading !== undefined) {
      const from = this.#gaze ?? scene.focus;
      const step = PAN_TILES_PER_S * elapsedS;
      this.goTo({ x: from.x + Math.cos(this.#heading) * step, y: from.y + Math.sin(this.#heading) * step }, nowMs);
    }
  }

  /** A death or a new connection drops the avatar's heading, though the key may still be down. */
  resume(nowMs: number): void {
    if (this.#heading === undefined || !this.#scene?.self) return;
    this.#controls.steer(this.#heading, nowMs);
    this.#flush();
  }

  /** A death was taken back, so a chase that it ended goes on. */
  undoDeath(victim: number): void {
    if (this.#lostTarget === undefined) return;
    if (victim === this.#lostTarget || victim === this.#scene?.self?.avatar.id) this.#setTarget(this.#lostTarget);
  }

  #setTarget(target: number | undefined): void {
    this.target = target;
    this.#lostTarget = undefined;
  }

  #look(at: Point, nowMs: number): void {
    this.#gaze = keptOnMap(at, this.#game.map);
    this.#controls.watch(this.#gaze.x, this.#gaze.y, nowMs);
  }

  #weaponOf({ className }: SceneAvatar): Weapon | undefined {
    return this.#game.rules.classes.find(({ name }) => name === className)?.weapon;
  }

  #enemies(): SceneAvatar[] {
    const self = this.#scene?.self?.avatar;
    if (!self?.alive || !this.armed) return [];
    return (
      this.#scene?.avatars.filter(
        ({ id, alive, team }) => alive && id !== self.id && areEnemies(this.#game, self.team, team),
      ) ?? []
    );
  }

  #fight(nowMs: number): void {
    const self = this.#scene?.self?.avatar;
    const weapon = self && this.#weaponOf(self);
    if (!self || !weapon || (this.#aim === undefined && this.target === undefined)) return;
    const { rangeTiles, hitRadiusTiles } = weapon;
    const target = this.#enemies().find(({ id }) => id === this.target);
    if (!target) this.#lostTarget ??= this.target;
    this.target = target?.id;
    const inRange = target && distance(self, target) <= rangeTiles * 0.85 + hitRadiusTiles * 0.7;
    if (target && this.#heading === undefined) this.#chase(inRange ? undefined : target, nowMs);
    const place = this.#aimedPlace(self, rangeTiles) ?? (inRange ? target : undefined);
    if (place) this.#controls.attack(place.x, place.y, nowMs);
    this.#flush();
  }

  /** Walks after `quarry`, or stops once there is none to catch up with. */
  #chase(quarry: Point | undefined, nowMs: number): void {
    if (!quarry) {
      if (this.#chasedAtMs !== undefined) this.#controls.steer(undefined, nowMs);
      this.#chasedAtMs = undefined;
    } else if (this.#chasedAtMs === undefined || nowMs - this.#chasedAtMs >= CHASE_EVERY_MS) {
      this.#controls.walkTo(quarry.x, quarry.y, nowMs);
      this.#chasedAtMs = nowMs;
    }
  }

  #aimedPlace(self: SceneAvatar, rangeTiles: number): Point | undefined {
    if (this.#aim === undefined) return undefined;
    if (typeof this.#aim === "function") return this.#aim();
    const enemy = this.#aim === "nearest" ? nearest(this.#enemies(), self, rangeTiles + 2) : undefined;
    const angle = this.#aim === "nearest" ? self.facing : this.#aim;
    return enemy ?? { x: self.x + Math.cos(angle) * rangeTiles, y: self.y + Math.sin(angle) * rangeTiles };
  }
}
