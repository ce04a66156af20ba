import { RateLimit } from "@nearfield/protocol";
import { type Attack, BLAME_MS, isWalkable, type MotionRecord, type ProxyOffence, weaponOf } from "@nearfield/rules";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";

/** A record from a player's earlier connection can shift an honest proxy's track a little. */
const SLACK_TILES = 2;
/** Blame comes with the third contradiction in about a minute. */
const EXCUSED = { perSecond: 1 / 60, most: 2 };

/** What the home of an avatar last said of it. */
interface Said {
  readonly proxy: number;
  record?: MotionRecord;
  attack?: Attack;
}

/**
 * Catches a proxy in contradicting itself to this server. Lies are blocked whether or not they can be proved. Blame
 * needs proof, so silence, lateness and another proxy's word earn none.
 */
export class Evidence {
  private readonly context: Context;
  private readonly said = new WeakMap<Body, Said>();
  private readonly excuses = new Map<number, RateLimit>();

  constructor(context: Context) {
    this.context = context;
  }

  checkRecord(body: Body, record: MotionRecord): void {
    const said = this.saidOf(body);
    const before = said.record;
    if (before && record.seq <= before.seq) return;
    said.record = record;
    if (before?.epoch === record.epoch && !isWalkable(this.context.game, before, record, SLACK_TILES))
      this.note(body.home, "position");
  }

  checkAttack(body: Body, attack: Attack): void {
    const said = this.saidOf(body);
    const { game } = this.context;
    const { team, classIndex } = body.profile;
    const cooldownTicks = game.ticks(weaponOf(game, body.profile).cooldownMs);
    const hasty =
      said.attack && said.attack.id !== attack.id && Math.abs(attack.tick - said.attack.tick) < cooldownTicks;
    said.attack = attack;
    if (hasty || attack.team !== team || attack.classIndex !== classIndex) this.note(body.home, "attack");
  }

  private saidOf(body: Body): Said {
    let said = this.said.get(body);
    if (said?.proxy !== body.home) {
      said = { proxy: body.home };
      this.said.set(body, said);
    }
    return said;
  }

  private note(proxy: number, offence: ProxyOffence): void {
    const { context } = this;
    // A replica is its own server.
    if (context.members || context.isBlamed(proxy)) return;
    context.onEvent?.({ type: "evidence", proxy, offence });
    const excuses = this.excuses.get(proxy) ?? new RateLimit(EXCUSED.perSecond, EXCUSED.most);
    this.excuses.set(proxy, excuses);
    if (excuses.allow(context.tick * context.game.tickMs)) return;
    // It takes effect here at once, which also keeps this to one durable message.
    context.blames = [...context.blames, { proxy, offence, untilTick: context.tick + context.game.ticks(BLAME_MS) }];
    context.tellMatch({ type: "blame", proxy, offence });
  }
}
