/** What a page or a bot reads from the client core. Positions are in tiles, times in milliseconds. */
import type { Board, Refusal, Standings, Topology } from "@nearfield/protocol";
import type { Point } from "@nearfield/world";

/** A scene also has the fields of the game's own state, on each avatar and on `self`. */
export type SceneAvatar<State = unknown> = State & AvatarPicture;
export type SceneSelf<State = unknown> = State & SelfPicture<State>;

interface AvatarPicture {
  readonly id: number;
  readonly name: string;
  readonly team: number;
  readonly className: string;
  readonly bot: boolean;
  /** Came by the same invite link as this player. */
  readonly friend: boolean;
  /** Already smoothed: draw it here. */
  readonly x: number;
  readonly y: number;
  /** Radians, clockwise from east. Changes with the input event, before the position does. */
  readonly facing: number;
  readonly moving: boolean;
  readonly alive: boolean;
  /** Just spawned, and cannot be hurt yet. */
  readonly shielded: boolean;
  /** How far its virtual collision area reaches past its body. Only that of another replica has one. */
  readonly marginTiles?: number;
}

export interface SceneItem {
  readonly id: number;
  readonly kind: string;
  readonly x: number;
  readonly y: number;
  /** Of one that is held. */
  readonly team: number | undefined;
  /** This player may take it without asking. */
  readonly leased: boolean;
  /** This player has reached it and waits for the server's word. */
  readonly pending: boolean;
}

export interface SceneProjectile {
  /** Stable while it flies. */
  readonly key: number;
  readonly weapon: string;
  readonly team: number;
  readonly x: number;
  readonly y: number;
  readonly facing: number;
}

/** Its state counts the items that it has picked up and that the server has yet to. */
interface SelfPicture<State> {
  readonly avatar: SceneAvatar<State>;
  readonly score: number;
  readonly cooldownLeftMs: number;
  readonly respawnLeftMs: number;
  /** Who has the last word on this avatar's movement right now. */
  readonly authority: "client" | "server";
  readonly leaseLeftMs: number;
  /** The waypoints still to walk after a click. */
  readonly route: readonly Point[];
}

export interface Scene<State = unknown> {
  /** The centre of the view: the player's avatar, or where a spectator looks. */
  readonly focus: Point;
  /** Absent for a spectator. Its avatar is in `avatars` too. */
  readonly self: SceneSelf<State> | undefined;
  readonly avatars: readonly SceneAvatar<State>[];
  readonly items: readonly SceneItem[];
  readonly projectiles: readonly SceneProjectile[];
  /** Until the match ends or, once `standings.over`, until the next one starts. */
  readonly clockLeftMs: number;
}

export interface Speaker extends Named {
  /** The same for every avatar of one player. */
  readonly person: number;
}

export interface Named {
  readonly id: number;
  readonly name: string;
  readonly team: number;
}

/** Things that happen once, for effects, sounds and feeds. */
export type ClientEvent<State = unknown> =
  | { readonly type: "joined" }
  | { readonly type: "refused"; readonly reason: Refusal }
  /** The proxy has gone silent. Connect again, to any proxy, and the core resumes the same avatar. */
  | { readonly type: "lost" }
  /** For a blow, `x` and `y` are where it lands; for a projectile, where it starts. */
  | {
      readonly type: "attack";
      readonly avatar: number;
      readonly weapon: string;
      readonly x: number;
      readonly y: number;
      readonly facing: number;
    }
  /** `id` tells the attacker's attacks apart. */
  | {
      readonly type: "hit";
      readonly victim: number;
      readonly attacker: number;
      readonly id: number;
      readonly damage: number;
    }
  | { readonly type: "kill"; readonly killer: Named; readonly victim: Named; readonly weapon: string }
  /** A hit that was shown did not stand or, if `fatal`, the death did not. The victim's state is right again. */
  | {
      readonly type: "revoked";
      readonly victim: number;
      readonly attacker: number;
      readonly id: number;
      readonly fatal: boolean;
    }
  | { readonly type: "respawn"; readonly avatar: number }
  /** An avatar has used an ability. */
  | { readonly type: "act"; readonly avatar: number; readonly before: State; readonly after: State }
  /** This player's own pickup: `lost` went to someone quicker, `revoked` was confirmed and then taken back. */
  | {
      readonly type: "pickup";
      readonly outcome: "pending" | "confirmed" | "lost" | "revoked";
      readonly item: number;
      readonly generation: number;
      readonly kind: string;
      readonly x: number;
      readonly y: number;
    }
  /** Any held item in the world. `flag` indexes `game.items` and `standings.flags`. */
  | { readonly type: "capture"; readonly flag: number; readonly team: number }
  /** The server or the proxy moved this player's avatar. */
  | { readonly type: "correction"; readonly distanceTiles: number }
  | { readonly type: "chat"; readonly from: Speaker; readonly text: string }
  | { readonly type: "mark"; readonly from: Speaker; readonly x: number; readonly y: number }
  /** A chat line or map mark went past the rate limit and was not sent. */
  | { readonly type: "throttled" }
  | { readonly type: "standings"; readonly standings: Standings }
  | { readonly type: "board"; readonly board: Board }
  | { readonly type: "topology"; readonly topology: Topology };

export interface JoinRequest {
  /** A random secret of 16 to 64 characters. Joining again with it returns to the same avatar. */
  readonly key: string;
  readonly name: string;
  /** Left out, the game's first. */
  readonly className?: string | undefined;
  /** Left out, the smallest team. */
  readonly team?: number | undefined;
  /** Players with the same party code, of up to 64 characters, share a team and are marked for each other. */
  readonly party?: string | undefined;
  readonly bot?: boolean | undefined;
  readonly spectator?: boolean | undefined;
  /** Joining with another number gives up the avatar that the secret still has, and takes a new one. */
  readonly choice?: number | undefined;
}

/** Everything a player can do. Call `poll` afterwards, so that it goes out at once. */
export interface Controls {
  /** Walks in a direction (radians, clockwise from east) until told otherwise; `undefined` stops. */
  steer(angle: number | undefined, nowMs: number): void;
  /** Walks to a place, or to the nearest free one. */
  walkTo(x: number, y: number, nowMs: number): void;
  /** Attacks toward a place. Does nothing during the cooldown, so a held button may call it every frame. */
  attack(x: number, y: number, nowMs: number): void;
  /** Uses one of the game's abilities, if the avatar's state allows. */
  act(ability: string, nowMs: number): void;
  say(text: string, nowMs: number): void;
  /** A map ping for the team. */
  mark(x: number, y: number, nowMs: number): void;
  /** Moves a spectator's view. May be called every frame. */
  watch(x: number, y: number, nowMs: number): void;
  /** Answered by the event of that name. Once a second is plenty. */
  ask(what: "board" | "topology", nowMs: number): void;
  /** Gives up the avatar, instead of keeping it for a return. One that is in a fight stays for it. */
  leave(nowMs: number): void;
}
