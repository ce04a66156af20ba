/** Each test breaks one thing inside a production core, and expects the checker that guards it to say so. */

import { battle } from "@nearfield/games/battle";
import { describe, expect, it } from "vitest";
import { describeViolation } from "../src/index.ts";
import { finish, shipped } from "./shipped.ts";
import { type Insides, reportsOf, simulations, tamper } from "./tamper.ts";

const BATTLE = { map: "duel", players: 10, servers: 2, warmupSeconds: 3, seconds: 16, quietSeconds: 8, seed: 5 };
const ROAMING = { ...BATTLE, map: "meadow", rules: "treasure", marginTiles: 4, seconds: 20 };
const RACE = { trials: 4, players: 8, quietSeconds: 4 };

function inBattle(breakServer: (simulation: Insides) => void, mode = "hybrid"): string {
  return reportsOf("world", { ...BATTLE, mode }, (stage) => simulations(stage).forEach(breakServer));
}

describe("the invariants", () => {
  it.each([
    ["world", BATTLE],
    ["world", ROAMING],
    ["race", RACE],
  ])("hold in %s with sound cores (%#)", (name, overrides) => {
    expect(reportsOf(name, overrides, () => {})).toBe("");
  });

  it("catch a server that keeps an avatar which it has handed over, and name the seed", () => {
    const reports = inBattle(({ ownership, context }) =>
      tamper(ownership, "handOver", (real, body, ...whither) => {
        const kept = body.snapshot(context.tick);
        real(body, ...whither);
        ownership.adopt(kept);
        ownership.follow = () => {};
        ownership.yieldTo = () => {};
      }),
    );
    expect(reports).toMatch(/^seed 5, at [\d.]+ s, one-owner: avatar \d+ is owned by servers 0 and 1/m);
  });

  it("catch a server that drops a handoff", () => {
    const reports = inBattle(({ ownership }) => tamper(ownership, "handleHandoff", () => {}));
    expect(reports).toMatch(/avatars-kept: avatar \d+ is on no server/);
  });

  it("catch a server that respawns an avatar in a wall", () => {
    const reports = inBattle(({ lives }) => tamper(lives, "stand", (real, body) => real(body, { x: 1.5, y: 1.5 })));
    expect(reports).toMatch(/avatars-kept: avatar \d+ stands in a wall/);
  });

  it("catch a match room that gives a returning player a second avatar", () => {
    const reports = reportsOf("world", { ...BATTLE, departuresPerMinute: 30 }, ({ match }) =>
      tamper((match.core as Insides).context.roster, "withKey", () => undefined),
    );
    expect(reports).toMatch(/avatars-kept: avatar \d+ belongs to the same player/);
    expect(reports).toMatch(/avatars-kept: avatar \d+ was lost in an outage/);
  });

  it("catch a server that gives an item to everyone in a contest", () => {
    const reports = reportsOf("race", RACE, (stage) => {
      const [{ items }] = simulations(stage);
      tamper(items, "close", (real, item) => {
        for (const claim of item.claims) items.reward(item, claim, 0);
        real(item);
      });
    });
    expect(reports).toMatch(/items-kept: item \d+ .* was given to avatar \d+ and again/);
  });

  it("catch a server that confirms a pickup to the loser", () => {
    const reports = reportsOf("race", RACE, (stage) =>
      tamper(simulations(stage)[0].items, "answer", (real, item, claim) => real(item, claim, true)),
    );
    expect(reports).toMatch(/items-kept: item \d+ .* is confirmed to the player but was never granted/);
  });

  it("catch a server that loses an item", () => {
    const reports = reportsOf("race", RACE, (stage) => tamper(simulations(stage)[0].items, "reward", () => {}));
    expect(reports).toMatch(/items-kept: item \d+ went, and nobody took it/);
  });

  it("catch a server that mislays a potion", () => {
    const reports = inBattle(({ lives }) => tamper(lives, "award", () => {}));
    expect(reports).toMatch(/items-kept: avatar \d+ carries 0 potions/);
  });

  it("catch a match room that counts points twice", () => {
    const reports = reportsOf("world", BATTLE, ({ match }) => {
      const { scorekeeper } = match.core as Insides;
      tamper(scorekeeper, "credit", (real, player, points) => real(player, 2 * points));
      tamper(scorekeeper.round, "award", (real, team, points) => real(team, 5 * points));
    });
    expect(reports).toMatch(/scores-add-up: avatar \d+ has \d+ points/);
    expect(reports).toMatch(/scores-add-up: team \d has \d+ points/);
  });

  it("catch a proxy that never unsubscribes", () => {
    const reports = reportsOf("world", ROAMING, ({ proxies }) => {
      for (const { core } of proxies) {
        tamper((core as Insides).context.subscriptions, "subscribe", (real, ...args) => {
          const subscription = real(...args);
          subscription.wanted++;
          return subscription;
        });
      }
    });
    expect(reports).toMatch(/partial-state: proxy \d, region \d+, is held/);
  });

  it("catch a proxy that keeps avatars which have left its regions", () => {
    const reports = reportsOf("world", ROAMING, ({ proxies }) => {
      for (const { core } of proxies) tamper((core as Insides).context.holdings, "unlist", () => {});
    });
    expect(reports).toMatch(/partial-state: proxy \d, avatar \d+, is held/);
  });

  it("catch a proxy that ignores the fast path, and the digests that would mend that", () => {
    const reports = reportsOf("world", BATTLE, (stage) => {
      tamper((stage.proxies[0] as Insides).core.context.peers, "receive", (real, ...args) => real(...args).slice(0, 0));
      for (const { digests } of simulations(stage)) tamper(digests, "send", () => {});
    });
    expect(reports).toMatch(/views-converge: in the view of avatar \d+, avatar \d+ is [\d.]+ tiles from its place/);
  });

  it("catch a proxy that strikes an honest player, and count each strike", () => {
    const experiment = shipped("world", { ...BATTLE, seconds: 2, quietSeconds: 0 });
    experiment.runFor(4000);
    const players = [...experiment.stage.match.core.players.values()];
    for (const { core } of experiment.stage.proxies) {
      for (const { local } of (core as Insides).clients.sessions.values()) {
        tamper(local.conduct, "checkSeq", (real, _seq, nowMs) => real(0, nowMs));
      }
    }
    const { metrics, violations } = finish(experiment);
    expect(violations.map(describeViolation)[0]).toMatch(/^seed 5, .* honest-not-struck: strike 1 of .* "replay"/);
    expect(metrics.honestStrikes).toBe(players.flatMap(({ strikes }) => strikes).length);
  });

  it("catch a server that lets an attack land long after it was made", () => {
    const reports = reportsOf("world", BATTLE, (stage) => {
      const { agenda } = stage.network;
      for (const { lives, context } of simulations(stage)) {
        tamper(lives, "applyHit", (real, body, strike) =>
          agenda.at(agenda.nowMs + 5000, () =>
            real(body, { ...strike, attack: { ...strike.attack, tick: context.tick } }),
          ),
        );
      }
    });
    expect(reports).toMatch(/dead-do-not-attack: attack \d+ of avatar \d+ hit \d+ ms after it was made/);
  });

  it("catch a server that lets an avatar die twice in one life", () => {
    const reports = inBattle(({ lives }) =>
      tamper(lives, "setVitals", (real, body, vitals) => battle.stateOf(vitals).health > 0 && real(body, vitals)),
    );
    expect(reports).toMatch(/dead-do-not-attack: avatar \d+ died at tick \d+ and again at \d+/);
  });

  it("catch a server that lets the dead attack", () => {
    const reports = inBattle(
      ({ lives }) =>
        tamper(lives, "attack", (real, body, attack) => real(Object.create(body, { alive: { value: true } }), attack)),
      "server",
    );
    expect(reports).toMatch(/dead-do-not-attack: attack \d+ of avatar \d+ stands at tick \d+, after its death/);
  });
});
