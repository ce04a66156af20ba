import {
  afterDeath,
  afterDrink,
  type Blow,
  blowKey,
  canDrink,
  healsAtEdge,
  isAlive,
  type Vitals,
} from "@nearfield/rules";
import type { Context } from "./context.ts";
import type { Seen, Sighting } from "./sighting.ts";

/** Past the link's round trip: how long a change is shown that the proxy has not counted. */
const PATIENCE_MS = 500;

/** What the player's own client has decided: a potion or, where it judges them, a hit. */
interface Prediction {
  readonly blow: Blow | undefined;
  readonly damage: number;
  readonly life: number;
  readonly tick: number;
  readonly untilTick: number;
  /** The proxy has told of the hit, and the vitals that count it come next. */
  confirmed: boolean;
}

/** Avatars' vitals as they are shown. What the player's own client decides shows at once, ahead of the proxy's word. */
export class Health {
  private readonly context: Context;
  private own: { readonly self: Seen; told: Vitals; predictions: Prediction[] } | undefined;

  constructor(context: Context) {
    this.context = context;
  }

  /** `potions` counts those that were picked up and are not in the vitals yet. */
  drink(self: Seen, potions: number, tick: number): void {
    const { authority, send } = this.context;
    send({ type: "drink", tick });
    if (potions > 0 && healsAtEdge(authority) && canDrink(self.vitals, self.profile.className))
      this.predict(self, undefined, 0, tick);
  }

  wound(self: Seen, blow: Blow, damage: number, tick: number): void {
    this.predict(self, blow, damage, tick);
  }

  handleHit(hit: Blow): void {
    for (const each of this.own?.predictions ?? [])
      each.confirmed ||= each.blow !== undefined && blowKey(each.blow) === blowKey(hit);
  }

  handleVitals(sighting: Sighting, vitals: Vitals): void {
    const { own } = this;
    if (own?.self !== sighting) {
      this.show(sighting, vitals);
      return;
    }
    const sipped = own.predictions.some(({ blow }) => !blow);
    own.told = vitals;
    this.keep(
      ({ blow, confirmed, life, tick }) => life === vitals.life && (blow ? !confirmed : vitals.drankTick < tick),
      sipped,
    );
  }

  /** Returns the hits that the proxy never counted. */
  tick(tick: number): Blow[] {
    const overdue = this.own?.predictions.filter(({ untilTick }) => tick > untilTick) ?? [];
    if (overdue.length > 0) this.keep((each) => !overdue.includes(each), true);
    return overdue.flatMap(({ blow, confirmed }) => (confirmed ? [] : (blow ?? [])));
  }

  private predict(self: Seen, blow: Blow | undefined, damage: number, tick: number): void {
    const { game, roundTripMs } = this.context;
    if (this.own?.self !== self) this.own = { self, told: self.vitals, predictions: [] };
    const untilTick = tick + game.ticks(roundTripMs() + PATIENCE_MS);
    this.own.predictions.push({ blow, damage, life: self.vitals.life, tick, untilTick, confirmed: false });
    this.keep(() => true, blow !== undefined);
  }

  private keep(stays: (prediction: Prediction) => boolean, quietly: boolean): void {
    if (!this.own) return;
    const { self, told } = this.own;
    const predictions = this.own.predictions.filter(stays);
    let vitals = told;
    for (const { blow, damage, life, tick } of predictions) {
      if (life !== vitals.life) continue;
      if (!blow) vitals = afterDrink(vitals, self.profile.className, tick);
      else vitals = damage < vitals.health ? { ...vitals, health: vitals.health - damage } : afterDeath(vitals, tick);
    }
    this.own = predictions.length > 0 ? { self, told, predictions } : undefined;
    this.show(self, vitals, quietly);
  }

  private show(sighting: Sighting, vitals: Vitals, quietly = false): void {
    const { id: avatar, vitals: before } = sighting;
    sighting.vitals = vitals;
    if (!before || !isAlive(vitals.life)) return;
    if (vitals.life > before.life) this.context.emit({ type: "respawn", avatar });
    else if (
      !quietly &&
      vitals.life === before.life &&
      vitals.drankTick > before.drankTick &&
      vitals.health > before.health
    )
      this.context.emit({ type: "heal", avatar, health: vitals.health - before.health });
  }
}
