import type { ClientEvent, Scene, SceneAvatar } from "@nearfield/client-core";
import { type Game, kindOf } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { Picture } from "../art/brush.ts";
import { dot, label, ring, SLASH, spark } from "../art/signs.ts";
import { teamLook } from "../art/teams.ts";
import type { AvatarLayer } from "./avatars.ts";
import type { Camera } from "./camera.ts";
import { Particles } from "./particles.ts";

const GOLD = "#ffe066";
const HURT = "#ff8a7a";
const HEALED = "#b6ffb0";
const NEUTRAL = "#dfe4ee";
const SHAKE_MS = 180;
/** Smaller corrections are the ordinary jostling of a crowd. */
const NOTICEABLE_CORRECTION_TILES = 0.75;

/** The newest word on one player's blows at another replaces the last: the damage, "No hit", "Survived". */
function verdictKey({ attacker, victim }: { attacker: number; victim: number }): string {
  return `${attacker}/${victim}`;
}

/** Turns events into what the eye sees of them. */
export class Effects {
  readonly particles = new Particles();
  readonly #game: Game;
  readonly #camera: Camera;
  readonly #avatars: AvatarLayer;
  #shakenAtMs = Number.NEGATIVE_INFINITY;

  constructor(game: Game, camera: Camera, avatars: AvatarLayer) {
    this.#game = game;
    this.#camera = camera;
    this.#avatars = avatars;
  }

  shakeTiles(nowMs: number): number {
    return Math.max(0, 1 - (nowMs - this.#shakenAtMs) / SHAKE_MS) * Math.sin(nowMs / 14) * 0.1;
  }

  /** The gesture of using a thing. */
  raise(picture: Picture, { x, y }: Point, nowMs: number): void {
    this.particles.add(picture, { x: x + 0.4, y: y - 0.4 }, { lifeMs: 450, dy: -0.5, rotation: -1.2 }, nowMs);
  }

  show(event: ClientEvent, scene: Scene, nowMs: number): void {
    const self = scene.self?.avatar;
    const find = (id: number): SceneAvatar | undefined => scene.avatars.find((avatar) => avatar.id === id);
    switch (event.type) {
      case "attack":
        this.#avatars.strike(event.avatar, event.facing, nowMs);
        if (this.#game.weapons.some(({ name, speedTilesPerS }) => name === event.weapon && speedTilesPerS === 0)) {
          this.particles.add(SLASH, event, { lifeMs: 220, fromScale: 0.7, rotation: event.facing }, nowMs);
        }
        break;
      case "hit": {
        const victim = find(event.victim);
        if (!victim) break;
        const mine = victim.id === self?.id;
        this.#avatars.flash(victim.id, nowMs);
        this.particles.burst(spark("#fff3b0"), victim, 3, 0.9, nowMs);
        if (mine) this.#shakenAtMs = nowMs;
        if (event.damage > 0 && (mine || event.attacker === self?.id))
          this.#say(`−${event.damage}`, mine ? HURT : GOLD, victim, nowMs, verdictKey(event));
        break;
      }
      case "kill": {
        const victim = find(event.victim.id);
        if (!victim) break;
        this.particles.burst(dot("#ffffffd0", 7), victim, 5, 0.8, nowMs);
        this.particles.burst(spark(teamLook(victim.team).light), victim, 5, 1.6, nowMs);
        break;
      }
      case "revoked": {
        const victim = find(event.victim);
        const mine = event.victim === self?.id || event.attacker === self?.id;
        if (victim && (event.fatal || (mine && victim.alive)))
          this.#say(event.fatal ? "Survived" : "No hit", NEUTRAL, victim, nowMs, verdictKey(event));
        break;
      }
      case "respawn": {
        const avatar = find(event.avatar);
        if (avatar) this.pulse(teamLook(avatar.team).light, avatar, 32, nowMs);
        break;
      }
      case "act": {
        const avatar = find(event.avatar);
        if (!avatar) break;
        this.particles.burst(label("+", HEALED, 18), avatar, 6, 1.2, nowMs);
        this.pulse(HEALED, avatar, 32, nowMs);
        break;
      }
      case "pickup":
        this.#pickup(event, nowMs);
        break;
      case "capture": {
        const at = this.#game.items[event.flag];
        if (!at || !this.#camera.shows(at, 3)) break;
        this.pulse(teamLook(event.team).light, at, 128, nowMs);
        this.particles.burst(spark(teamLook(event.team).colour), at, 14, 3.6, nowMs);
        this.particles.burst(spark("#ffffff"), at, 10, 2.4, nowMs);
        break;
      }
      case "correction":
        if (self && event.distanceTiles > NOTICEABLE_CORRECTION_TILES) this.#say("Blocked", NEUTRAL, self, nowMs);
        break;
    }
  }

  #pickup(event: Extract<ClientEvent, { type: "pickup" }>, nowMs: number): void {
    if (event.outcome === "lost") this.#say("Someone was quicker", HURT, event, nowMs);
    if (event.outcome === "revoked") this.#say("Taken back: connection lost", HURT, event, nowMs);
    if (event.outcome !== "confirmed") return;
    this.particles.burst(spark(GOLD), event, 7, 1.3, nowMs);
    const { points } = kindOf(this.#game, event);
    this.#say(points > 0 ? `+${points}` : `+1 ${event.kind}`, GOLD, event, nowMs);
  }

  pulse(colour: string, at: Point, radius: number, nowMs: number): void {
    this.particles.add(ring(colour, radius, 3 + radius / 20), at, { lifeMs: 400 + radius * 3, fromScale: 0.2 }, nowMs);
  }

  #say(text: string, colour: string, { x, y }: Point, nowMs: number, key?: string): void {
    const motion = { lifeMs: 700 + text.length * 50, dy: -0.9, fromScale: 1.4, key };
    this.particles.add(label(text, colour, 17), { x, y: y - 2 }, motion, nowMs);
  }
}
