import { areEnemies, distance, FLIGHT_MS, LINGER_MS, VIEW_WIDTH_TILES } from "@nearfield/rules";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";
import type { Lives } from "./lives.ts";
import type { Ownership } from "./ownership.ts";

/** Further than an attacker and its victim can be apart while the attack flies. */
const THREAT_TILES = VIEW_WIDTH_TILES / 2;

/** The avatars of players who have left. One that is in a fight stays for it, so that leaving is no escape. */
export class Leavers {
  private readonly context: Context;
  private readonly ownership: Ownership;
  private readonly lives: Lives;

  constructor(context: Context, ownership: Ownership, lives: Lives) {
    this.context = context;
    this.ownership = ownership;
    this.lives = lives;
  }

  handleRemove(body: Body): void {
    const { game, tick } = this.context;
    if (this.isSpent(body) || (body.alive && !this.isThreatened(body))) {
      this.remove(body);
      return;
    }
    body.leavesTick = tick + game.ticks(LINGER_MS);
    this.lives.setAway(body, true);
    this.context.save(body);
    // Should the avatar be lost with a replica, its wounds so far still count.
    this.report(body, true);
  }

  /** Returns whether it has gone. */
  settle(body: Body): boolean {
    const goes = body.leavesTick > 0 && (body.alive ? this.context.tick >= body.leavesTick : this.isSpent(body));
    if (goes) this.remove(body);
    return goes;
  }

  /** Dead, with nothing in the air. Until then its body marks the threat to others who would leave. */
  private isSpent({ alive, readyTick }: Body): boolean {
    const { game, tick } = this.context;
    return !alive && tick >= readyTick + game.ticks(FLIGHT_MS);
  }

  /** The dead count, since what they shot flies on. */
  private isThreatened(body: Body): boolean {
    return this.context.bodies
      .values()
      .some(
        (other) =>
          other !== body &&
          areEnemies(this.context.game, other.profile.team, body.profile.team) &&
          distance(other, body) <= THREAT_TILES,
      );
  }

  private remove(body: Body): void {
    this.ownership.remove(body);
    this.report(body, false);
  }

  private report(body: Body, lingers: boolean): void {
    const { game, tick } = this.context;
    const { id: avatar, vitals, profile } = body;
    const { inherit, spawnState, spawning } = game.rules;
    if (!inherit) return;
    const whole = spawnState(avatar, profile.classIndex, undefined);
    const state = inherit(whole, profile.classIndex, vitals.state, profile.classIndex);
    const atSpawn = distance(body, game.spawnPlaces[profile.team] ?? body) <= spawning.radiusTiles;
    // The next avatar begins at the spawn place, and no way there may be quicker than dying.
    const unharmed = atSpawn && body.leavesTick === 0 && state.every((value, field) => value === whole[field]);
    const sinceTick = body.alive
      ? Math.max(0, tick - (unharmed ? game.ticks(spawning.respawnMs) : 0))
      : vitals.sinceTick;
    this.context.tellMatch({ type: "left", avatar, comeback: { sinceTick, state }, lingers });
  }
}
