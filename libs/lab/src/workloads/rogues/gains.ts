import type { ClientEvent } from "@nearfield/client-core";
import { ATTACK_LAPSE_MS, BACKDATE_MS, SETTLE_CAP_MS, weaponOf } from "@nearfield/rules";
import type { ServerEvent } from "@nearfield/server-core";
import { distance, type Point } from "@nearfield/world";
import { ownedAvatars } from "../../observer/truth.ts";
import type { Run } from "../../run.ts";
import type { Actor } from "../../stage.ts";

/** An honest avatar is judged where its own proxy had it, which a correction on its way can make this far off. */
const SLACK_TILES = 0.75;
/** What a client's silence, and the order of one proxy's words, can excuse. */
const LATE_MS = BACKDATE_MS + 750;

/**
 * Counts what the players of altered proxies get and no legal input gives. It goes by what stood on the servers and
 * what honest clients were shown, and by none of the servers' own checks.
 */
export class Gains {
  private readonly run: Run;
  private readonly attackTicks = new Map<number, number>();
  private readonly seenAttackers = new Map<Actor, Map<number, number>>();
  private readonly places = new Map<number, Point & { readonly life: number }>();

  constructor(run: Run) {
    this.run = run;
    run.measures.rogueGains ??= 0;
  }

  handleClientEvent(actor: Actor, event: ClientEvent): void {
    if (event.type !== "attack") return;
    const seen = this.seenAttackers.get(actor) ?? new Map<number, number>();
    this.seenAttackers.set(actor, seen.set(event.avatar, this.run.nowMs));
  }

  handleServerEvent(event: ServerEvent): void {
    if (event.type === "attack") this.judgeRate(event.avatar, event.tick);
    else if (event.type === "hit") this.judgeHit(event);
  }

  /** No avatar jumps further than dating a turn back can take it. */
  judgeSteps(): void {
    const { stage } = this.run;
    for (const [avatar, { track, vitals, home }] of ownedAvatars(stage)) {
      if (!stage.rogueProxies.has(home)) continue;
      const place = { ...track.positionAt(Math.floor(stage.matchMs / stage.game.tickMs)), life: vitals.life };
      const before = this.places.get(avatar);
      this.places.set(avatar, place);
      const tiles = before?.life === place.life ? distance(before, place) : 0;
      if (tiles > stage.game.ticks(LATE_MS) * stage.game.stepTiles)
        this.note(avatar, `jumped ${tiles.toFixed(1)} tiles`);
    }
  }

  private judgeRate(avatar: number, tick: number): void {
    const { stage } = this.run;
    const attacker = ownedAvatars(stage).get(avatar);
    if (!attacker || !stage.rogueProxies.has(attacker.home)) return;
    const gapTicks = tick - (this.attackTicks.get(avatar) ?? 0);
    this.attackTicks.set(avatar, tick);
    if (gapTicks < stage.game.ticks(weaponOf(stage.game, attacker.profile).cooldownMs))
      this.note(avatar, "attacked within its cooldown");
  }

  private judgeHit({ attacker: avatar, id, victim, metTick }: Extract<ServerEvent, { type: "hit" }>): void {
    const { stage, nowMs } = this.run;
    const owned = ownedAvatars(stage);
    const [attacker, target] = [owned.get(avatar), owned.get(victim)];
    if (!attacker || !target || !stage.rogueProxies.has(attacker.home) || stage.rogueProxies.has(target.home)) return;
    const { rangeTiles, hitRadiusTiles } = weaponOf(stage.game, attacker.profile);
    const tiles = distance(attacker.track.positionAt(id), target.track.positionAt(metTick));
    if (tiles > rangeTiles + hitRadiusTiles + SLACK_TILES) this.note(avatar, `hit from ${tiles.toFixed(1)} tiles`);
    // The attack and the hit can come to the victim together.
    this.run.at(nowMs + 2 * SETTLE_CAP_MS, () => {
      const actor = stage.actors.find(({ host }) => host.core.client.player.avatar === victim);
      const seenMs = (actor && this.seenAttackers.get(actor)?.get(avatar)) ?? Number.NEGATIVE_INFINITY;
      if (seenMs < nowMs - ATTACK_LAPSE_MS) this.note(avatar, "hit with an attack that its victim was never shown");
    });
  }

  private note(avatar: number, gain: string): void {
    const { measures, notes } = this.run;
    measures.rogueGains = (measures.rogueGains ?? 0) + 1;
    notes.push(`avatar ${avatar} ${gain}`);
  }
}
