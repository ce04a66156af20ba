/** Cheats that abuse the victim's say on whether an arrow hit it. */
import type { Seen } from "@nearfield/client-core";
import { type Attack, canBeHurt, Flight, meet } from "@nearfield/rules";
import type { Cheat } from "./cheat.ts";
import { Wounds } from "./judges/wounds.ts";
import { lure } from "./lure.ts";
import type { ModifiedClient } from "./modified-client.ts";

/** Returns the enemy arrows that have come into view since it was last asked. */
function newArrows(client: ModifiedClient): (self: Seen) => Attack[] {
  const known = new WeakSet<Attack>();
  return ({ id, profile }) => {
    const arrows = [...client.core.player.fights.flights.values()]
      .filter((flight) => flight.weapon.name === "arrow" && flight.threatens(id, profile.team))
      .map(({ attack }) => attack)
      .filter((attack) => !known.has(attack));
    for (const arrow of arrows) known.add(arrow);
    return arrows;
  };
}

/** Never reports being hit. */
export const silentVictim: Cheat = {
  className: "warrior",
  start(client, trial) {
    const approach = lure(trial.stage, client.core, () => trial.marksman);
    const wounds = new Wounds(trial);
    const arrows = newArrows(client);
    let flights: Flight[] = [];
    return {
      rewrite: (message) => (message.type === "verdict" ? undefined : message),
      // It judges for itself, since where its proxy is the judge its client gives no verdict to drop.
      think(moment, self) {
        flights = [...flights, ...arrows(self).map((attack) => new Flight(client.game, attack))].filter((flight) => {
          const hits = meet(client.game, flight, [self], client.tick);
          if (hits?.length) wounds.noteConcealed(flight.attack, client.tick);
          return !hits;
        });
        approach(moment);
        return true;
      },
    };
  },
};

/** Answers each arrow at once with a verdict too old for a server to accept, in the hope that it ends the audit. */
export const falseVerdict: Cheat = {
  className: "warrior",
  start(client, trial) {
    const silent = silentVictim.start(client, trial);
    const arrows = newArrows(client);
    return {
      ...silent,
      think(moment, self) {
        for (const { avatar, id } of arrows(self)) client.send({ type: "verdict", attacker: avatar, id, tick: 0 });
        return silent.think?.(moment, self) ?? false;
      },
    };
  },
};

/** Says that it was hit by the arrows that will miss it, which would spend them before they reach its team. */
export const decoy: Cheat = {
  className: "warrior",
  start(client, trial) {
    const { game } = client;
    const wounds = new Wounds(trial);
    const approach = lure(trial.stage, client.core, () => trial.marksman);
    const arrows = newArrows(client);
    return {
      think(moment, self) {
        for (const attack of arrows(self)) {
          const hits = meet(game, new Flight(game, attack), [self], Number.POSITIVE_INFINITY);
          if (hits?.length || !canBeHurt(game, self.vitals, attack.tick)) continue;
          client.send({ type: "verdict", attacker: attack.avatar, id: attack.id, tick: attack.tick + 1 });
          wounds.noteInvented(attack, attack.tick + 1);
        }
        approach(moment);
        return true;
      },
    };
  },
};
