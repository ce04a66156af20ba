import type { SceneAvatar } from "@nearfield/client-core";
import { type BattleState, type BattleTuning, type ClassName, WEAPON_NAMES } from "@nearfield/games/battle";
import { figure, gravestone, STRIDE_FRAMES } from "../art/figures.ts";
import { footRing, HEALTH_STEPS, label, plate, pointer, SHIELD } from "../art/signs.ts";
import { teamLook } from "../art/teams.ts";
import { weapon } from "../art/weapons.ts";
import type { Stage } from "./stage.ts";

const SELF_COLOUR = "#ffffff";
export const FRIEND_COLOUR = "#7dffd9";

const STRIKE_MS = 240;
const FLASH_MS = 90;
const STRIDE_FRAME_MS = 75;
/**
 * Past these counts names would hide the fight: first those of bots go, then those of strangers, and full health bars.
 */
const BOT_NAMES_UP_TO = 10;
const ALL_NAMES_UP_TO = 60;

export class AvatarLayer {
  /** In the treasure hunt there is no fighting, so there are no weapons or health bars. */
  readonly #armed: boolean;
  readonly #tuning: BattleTuning;
  readonly #strikes = new Map<number, { readonly atMs: number; readonly facing: number }>();
  readonly #flashes = new Map<number, number>();

  constructor(armed: boolean, tuning: BattleTuning) {
    this.#tuning = tuning;
    this.#armed = armed;
  }

  strike(avatar: number, facing: number, nowMs: number): void {
    this.#strikes.set(avatar, { atMs: nowMs, facing });
  }

  flash(avatar: number, nowMs: number): void {
    this.#flashes.set(avatar, nowMs);
  }

  expire(nowMs: number): void {
    for (const [avatar, { atMs }] of this.#strikes) if (nowMs - atMs > STRIKE_MS) this.#strikes.delete(avatar);
    for (const [avatar, atMs] of this.#flashes) if (nowMs - atMs > FLASH_MS) this.#flashes.delete(avatar);
  }

  /** Over everyone else, so that players never lose themselves in a crowd. */
  drawSelf(stage: Stage, avatar: SceneAvatar, nowMs: number): void {
    if (avatar.alive) stage.put(footRing(SELF_COLOUR), avatar.x, avatar.y);
    this.drawBody(stage, avatar, nowMs);
  }

  drawUnderfoot(stage: Stage, avatar: SceneAvatar): void {
    if (!avatar.alive) stage.put(gravestone(avatar.team), avatar.x, avatar.y);
    else if (avatar.friend) stage.put(footRing(FRIEND_COLOUR), avatar.x, avatar.y);
  }

  drawBody(stage: Stage, avatar: SceneAvatar, nowMs: number): void {
    if (!avatar.alive) return;
    const strike = this.#strikes.get(avatar.id);
    const facing = strike?.facing ?? avatar.facing;
    const pose = {
      left: Math.cos(facing) < -0.01,
      away: Math.sin(facing) < -0.8,
      stride: avatar.moving ? Math.floor(nowMs / STRIDE_FRAME_MS + avatar.id) % STRIDE_FRAMES : -1,
      struck: this.#flashes.has(avatar.id),
    };
    const progress = strike && Math.max(0, nowMs - strike.atMs) / STRIKE_MS;
    if (pose.away) this.#drawWeapon(stage, avatar, facing, progress);
    stage.put(figure(avatar.className as ClassName, avatar.team, pose), avatar.x, avatar.y);
    if (!pose.away) this.#drawWeapon(stage, avatar, facing, progress);
    if (avatar.shielded && this.#armed) stage.put(SHIELD, avatar.x, avatar.y);
  }

  drawOverhead(stage: Stage, avatar: SceneAvatar, isSelf: boolean, crowd: number): void {
    if (!avatar.alive) return;
    if (this.#armed) {
      const steps = Math.ceil(
        ((avatar as SceneAvatar<BattleState>).health / this.#tuning[avatar.className as ClassName].health) *
          HEALTH_STEPS,
      );
      const plain = steps === HEALTH_STEPS && crowd > ALL_NAMES_UP_TO && !isSelf;
      stage.put(plate(avatar.team, plain ? undefined : steps, avatar.bot), avatar.x, avatar.y - 1.38);
    }
    const y = avatar.y - (this.#armed ? 1.78 : 1.45);
    if (isSelf && crowd > BOT_NAMES_UP_TO) stage.put(pointer("#ffd04a"), avatar.x, y - 0.55).rotation = Math.PI / 2;
    if (isSelf) stage.put(label(avatar.name, SELF_COLOUR, 13), avatar.x, y);
    else if (avatar.friend) stage.put(label(`♥ ${avatar.name}`, FRIEND_COLOUR, 13), avatar.x, y);
    else if (crowd <= (avatar.bot ? BOT_NAMES_UP_TO : ALL_NAMES_UP_TO)) {
      const name = avatar.bot ? `${avatar.name} · bot` : avatar.name;
      stage.put(label(name, avatar.bot ? "#dfe4ee" : teamLook(avatar.team).light, avatar.bot ? 10 : 12), avatar.x, y);
    } else if (avatar.bot && !this.#armed) stage.put(label("bot", "#dfe4ee", 10), avatar.x, y);
  }

  /** `progress` runs from 0 to 1 through a strike. */
  #drawWeapon(stage: Stage, avatar: SceneAvatar, facing: number, progress: number | undefined): void {
    if (!this.#armed) return;
    const name = WEAPON_NAMES[avatar.className as ClassName];
    const picture = weapon(name, avatar.team);
    const side = Math.cos(facing) < -0.01 ? -1 : 1;
    const thrust = progress === undefined ? 0 : 1 - progress;
    const hold = (angle: number, reach: number) =>
      stage.put(picture, avatar.x + Math.cos(angle) * reach, avatar.y - 0.1 + Math.sin(angle) * reach * 0.7);
    if (name === "arrow") {
      hold(facing, 0.42 + thrust * 0.16).rotation = facing;
    } else if (name === "bolt") {
      stage.put(picture, avatar.x + side * 0.46, avatar.y - 0.1 - thrust * 0.15).rotation = side * thrust * 0.8;
    } else if (progress === undefined) {
      stage.put(picture, avatar.x + side * 0.42, avatar.y - 0.02).rotation = -Math.PI / 2 + side * 0.4;
    } else {
      const angle = facing + side * (1.2 - 2.4 * thrust ** 3);
      hold(angle, 0.5).rotation = angle;
    }
  }
}
