import type { SceneAvatar } from "@nearfield/client-core";
import { gravestone } from "../art/props.ts";
import { footRing, HEALTH_STEPS, label, plate, pointer, SHIELD } from "../art/signs.ts";
import { teamLook } from "../art/teams.ts";
import { STRIDE_FRAMES } from "../art/walker.ts";
import type { Skin } from "../skins/skin.ts";
import type { Stage } from "./stage.ts";

const SELF_COLOUR = "#ffffff";
const WORD_COLOUR = "#ffe066";
export const FRIEND_COLOUR = "#7dffd9";

const LINE_TILES = 0.42;
const STRIKE_MS = 240;
const FLASH_MS = 90;
const STRIDE_FRAME_MS = 75;
/**
 * Past these counts names would hide the fight: first those of bots go, then those of strangers, and full health bars.
 */
const BOT_NAMES_UP_TO = 10;
const ALL_NAMES_UP_TO = 60;

export class AvatarLayer {
  readonly #skin: Skin;
  readonly #hasTeams: boolean;
  readonly #strikes = new Map<number, { readonly atMs: number; readonly facing: number }>();
  readonly #flashes = new Map<number, number>();

  constructor(skin: Skin, hasTeams: boolean) {
    this.#skin = skin;
    this.#hasTeams = hasTeams;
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
    if (pose.away) this.#skin.drawHeld?.(stage, avatar, facing, progress);
    const { className, team } = avatar;
    stage.put(
      this.#skin.figure({ className, team, color: this.#skin.appearance(avatar).color }, pose),
      avatar.x,
      avatar.y,
    );
    if (!pose.away) this.#skin.drawHeld?.(stage, avatar, facing, progress);
    if (avatar.shielded) stage.put(SHIELD, avatar.x, avatar.y);
  }

  drawOverhead(stage: Stage, avatar: SceneAvatar, isSelf: boolean, crowd: number): void {
    if (!avatar.alive) return;
    const { bar, label: word } = this.#skin.appearance(avatar);
    const hasPlate = bar !== undefined || this.#hasTeams;
    if (hasPlate) {
      const steps = bar === undefined ? undefined : Math.ceil(bar * HEALTH_STEPS);
      const plain = steps === HEALTH_STEPS && crowd > ALL_NAMES_UP_TO && !isSelf;
      stage.put(plate(avatar.team, plain ? undefined : steps, avatar.bot), avatar.x, avatar.y - 1.38);
    }
    let y = avatar.y - (hasPlate ? 1.78 : 1.45);
    if (word) {
      stage.put(label(word, WORD_COLOUR, 13), avatar.x, y);
      y -= LINE_TILES;
    }
    if (isSelf && crowd > BOT_NAMES_UP_TO) stage.put(pointer("#ffd04a"), avatar.x, y - 0.55).rotation = Math.PI / 2;
    if (isSelf) stage.put(label(avatar.name, SELF_COLOUR, 13), avatar.x, y);
    else if (avatar.friend) stage.put(label(`♥ ${avatar.name}`, FRIEND_COLOUR, 13), avatar.x, y);
    else if (crowd <= (avatar.bot ? BOT_NAMES_UP_TO : ALL_NAMES_UP_TO)) {
      const name = avatar.bot ? `${avatar.name} · bot` : avatar.name;
      stage.put(label(name, avatar.bot ? "#dfe4ee" : teamLook(avatar.team).light, avatar.bot ? 10 : 12), avatar.x, y);
    } else if (avatar.bot && !hasPlate) stage.put(label("bot", "#dfe4ee", 10), avatar.x, y);
  }
}
