import {
  actsAtEdge,
  afterAct,
  afterHit,
  type Blow,
  blowKey,
  isAlive,
  mayAct,
  type Vitals,
  type Weapon,
} from "@nearfield/rules";
import type { Context } from "./context.ts";
import type { Seen, Sighting } from "./sighting.ts";

/** Past the link's round trip: how long a change is shown that the proxy has not counted. */
const PATIENCE_MS = 500;

/** What the player's own client has decided: an ability or, where it judges them, a hit. */
interface Prediction {
  readonly blow: Blow | undefined;
  apply(vitals: Vitals): Vitals;
  readonly life: number;
  readonly tick: number;
  readonly untilTick: number;
  /** The proxy has told of the hit, and the vitals that count it come next. */
  confirmed: boolean;
}

/** Avatars' vitals as they are shown. What the player's own client decides shows at once, ahead of the proxy's word. */
export class Predictions {
  private readonly context: Context;
  private own: { readonly self: Seen; told: Vitals; predictions: Prediction[] } | undefined;

  constructor(context: Context) {
    this.context = context;
  }

  /** `awarded` counts the items that were picked up and are not in its vitals yet. */
  act(self: Seen, ability: number, awarded: Vitals, tick: number): void {
    const { game, authority, send } = this.context;
    send({ type: "act", ability, tick });
    if (actsAtEdge(game, authority) && mayAct(game, ability, awarded, self.profile))
      this.predict(self, undefined, tick, (vitals) => afterAct(game, ability, vitals, self.profile, tick));
  }

  wound(self: Seen, blow: Blow, weapon: Weapon, tick: number): void {
    this.predict(self, blow, tick, (vitals) => afterHit(weapon, vitals, tick, weapon.hit(vitals.state).fatal));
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
    const acted = own.predictions.some(({ blow }) => !blow);
    own.told = vitals;
    this.keep(
      ({ blow, confirmed, life, tick }) => life === vitals.life && (blow ? !confirmed : vitals.actedTick < tick),
      acted,
    );
  }

  /** Returns the hits that the proxy never counted. */
  tick(tick: number): Blow[] {
    const overdue = this.own?.predictions.filter(({ untilTick }) => tick > untilTick) ?? [];
    if (overdue.length > 0) this.keep((each) => !overdue.includes(each), true);
    return overdue.flatMap(({ blow, confirmed }) => (confirmed ? [] : (blow ?? [])));
  }

  private predict(self: Seen, blow: Blow | undefined, tick: number, apply: Prediction["apply"]): void {
    const { game, roundTripMs } = this.context;
    if (this.own?.self !== self) this.own = { self, told: self.vitals, predictions: [] };
    const untilTick = tick + game.ticks(roundTripMs() + PATIENCE_MS);
    this.own.predictions.push({ blow, apply, life: self.vitals.life, tick, untilTick, confirmed: false });
    this.keep(() => true, blow !== undefined);
  }

  private keep(stays: (prediction: Prediction) => boolean, quietly: boolean): void {
    if (!this.own) return;
    const { self, told } = this.own;
    const predictions = this.own.predictions.filter(stays);
    let vitals = told;
    for (const { life, apply } of predictions) if (life === vitals.life) vitals = apply(vitals);
    this.own = predictions.length > 0 ? { self, told, predictions } : undefined;
    this.show(self, vitals, quietly);
  }

  private show(sighting: Sighting, vitals: Vitals, quietly = false): void {
    const { id: avatar, vitals: before } = sighting;
    const { describe } = this.context.game.rules;
    const was = sighting.state;
    sighting.vitals = vitals;
    sighting.state = describe(vitals.state);
    if (!before || !isAlive(vitals.life)) return;
    if (vitals.life > before.life) this.context.emit({ type: "respawn", avatar });
    else if (!quietly && vitals.life === before.life && vitals.actedTick > before.actedTick)
      this.context.emit({ type: "act", avatar, before: was, after: sighting.state });
  }
}
