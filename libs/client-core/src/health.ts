import { afterDrink, canDrink, healsAtEdge, isAlive, type Vitals } from "@nearfield/rules";
import type { Context } from "./context.ts";
import type { Seen, Sighting } from "./sighting.ts";

/** Past the link's round trip: how long a potion is shown that the proxy has not counted. */
const SIP_MS = 500;

/** Avatars' vitals as they are shown. The player's own potion heals at once, ahead of the proxy's word. */
export class Health {
  private readonly context: Context;
  private sip: { readonly self: Seen; readonly tick: number; readonly untilTick: number; told: Vitals } | undefined;

  constructor(context: Context) {
    this.context = context;
  }

  /** `potions` counts those that were picked up and are not in the vitals yet. */
  drink(self: Seen, potions: number, tick: number, roundTripMs: number): void {
    const { game, authority, send } = this.context;
    const { vitals, profile } = self;
    send({ type: "drink", tick });
    if (this.sip || potions === 0 || !healsAtEdge(authority) || !canDrink(vitals, profile.className)) return;
    this.sip = { self, tick, untilTick: tick + game.ticks(roundTripMs + SIP_MS), told: vitals };
    this.show(self, afterDrink(vitals, profile.className, tick));
  }

  handleVitals(sighting: Sighting, vitals: Vitals): void {
    const { sip } = this;
    if (sip?.self === sighting && vitals.life === sip.told.life && vitals.drankTick < sip.tick) {
      sip.told = vitals;
      this.show(sighting, afterDrink(vitals, sip.self.profile.className, sip.tick));
      return;
    }
    if (sip?.self === sighting) this.sip = undefined;
    this.show(sighting, vitals, sip?.self === sighting);
  }

  tick(tick: number): void {
    if (!this.sip || tick <= this.sip.untilTick) return;
    this.sip.self.vitals = this.sip.told;
    this.sip = undefined;
  }

  private show(sighting: Sighting, vitals: Vitals, sipped = false): void {
    const { id: avatar, vitals: before } = sighting;
    sighting.vitals = vitals;
    if (!before || !isAlive(vitals.life)) return;
    if (vitals.life > before.life) this.context.emit({ type: "respawn", avatar });
    else if (
      !sipped &&
      vitals.life === before.life &&
      vitals.drankTick > before.drankTick &&
      vitals.health > before.health
    )
      this.context.emit({ type: "heal", avatar, health: vitals.health - before.health });
  }
}
