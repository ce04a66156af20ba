/**
 * The walking room with swords, by Nearfield's own rules. It is as quick as one room can be: a blow is judged as it
 * arrives, and its viewers are told in the same call, with no wait for a step or a patch.
 */

import { CLASS_NAMES, USUAL_TUNING } from "@nearfield/games/battle";
import { Flight, type Game, spawnPlace } from "@nearfield/rules";
import { type Attack, Fighter } from "./state.ts";
import { type Walker, WalkRoom } from "./walk-room.ts";

const { warrior, respawnMs: RESPAWN_MS, shieldMs: SHIELD_MS } = USUAL_TUNING;
const { health: FULL_HEALTH, damage: DAMAGE, cooldownMs: COOLDOWN_MS } = warrior;

export class DuelRoom extends WalkRoom {
  readonly #readyAtMs = new WeakMap<Walker, number>();

  override onCreate(options: { game: () => Game }): void {
    super.onCreate(options);
    this.onMessage("attack", (client, attack: Attack) => {
      const attacker = this.walkers.get(client);
      if (attacker) this.#judge(attacker, attack);
    });
  }

  protected override createAvatar(): Fighter {
    return this.#revive(new Fighter());
  }

  #judge(attacker: Walker, { id, ...aim }: Attack): void {
    const nowMs = performance.now();
    if ((attacker.avatar as Fighter).health === 0 || nowMs < (this.#readyAtMs.get(attacker) ?? 0)) return;
    this.#readyAtMs.set(attacker, nowMs + COOLDOWN_MS);
    const { id: avatar, team, x, y } = attacker;
    const attack = { avatar, id, tick: this.ticks, team, x, y, aim, target: 0 };
    const swing = new Flight(this.game, { ...attack, classIndex: CLASS_NAMES.indexOf("warrior"), judge: "server" });
    for (const victim of attacker.seen) {
      const fighter = victim.avatar as Fighter;
      if (!fighter.health || fighter.shielded || !swing.threatens(victim.id, victim.team) || !swing.touches(victim))
        continue;
      fighter.health = Math.max(0, fighter.health - DAMAGE);
      const hit = { attacker: avatar, victim: victim.id, id, health: fighter.health };
      // The two whom it concerns come first.
      for (const { client } of new Set([attacker, victim, ...victim.seen])) client.send("hit", hit);
      if (fighter.health === 0) this.clock.setTimeout(() => this.#respawn(victim), RESPAWN_MS);
    }
  }

  #respawn(walker: Walker): void {
    Object.assign(walker, spawnPlace(this.game, walker.id, walker.team, 0));
    this.#revive(walker.avatar as Fighter);
  }

  #revive(fighter: Fighter): Fighter {
    this.clock.setTimeout(() => fighter.assign({ shielded: false }), SHIELD_MS);
    return fighter.assign({ health: FULL_HEALTH, shielded: true });
  }
}
