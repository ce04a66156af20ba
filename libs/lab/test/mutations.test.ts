/** Faults that leave a game looking sound. Each is put into the production cores of a shipped scenario, cut short. */
import { roleOf } from "@nearfield/protocol";
import { describe, expect, it } from "vitest";
import { describeViolation, type Stage } from "../src/index.ts";
import { finish, shipped } from "./shipped.ts";
import { type Insides, reportsOf, simulations, tamper } from "./tamper.ts";

const RACE = { trials: 4, players: 8 };
const BATTLE = { map: "duel", players: 10, warmupSeconds: 3, seconds: 12 };
const SPREAD = { players: 16, warmupSeconds: 3, seconds: 12 };
const CHEATS = { players: 6, warmupSeconds: 3, seconds: 10, cheats: { speed: 2 } };

function proxies(stage: Stage): Insides[] {
  return stage.proxies.map(({ core }) => core);
}

it.each([
  ["race", RACE],
  ["world", BATTLE],
  ["world", SPREAD],
  ["cheats", CHEATS],
])("sound cores break nothing in %s (%#)", (name, overrides) => {
  expect(reportsOf(name, overrides, () => {})).toBe("");
});

describe("a pickup that does not last", () => {
  /** Everyone's link to their proxy is dead for a while, again and again. */
  const outages = (seconds: number) => ({
    players: 12,
    seconds: 50,
    quietSeconds: 6,
    variant: "provisional",
    impairedLinks: ["lastMile"],
    schedule: [2, 14, 26, 38].flatMap((atSeconds) => [
      { atSeconds, network: { loss: 1 } },
      { atSeconds: atSeconds + seconds, network: { loss: 0 } },
    ]),
  });

  it.each([0, 0.1])("is caught when an item is leased to two players, at a loss of %d", (loss) => {
    const experiment = shipped("race", { ...RACE, loss });
    const [{ items, rivals }] = simulations(experiment.stage);
    tamper(rivals, "nearestTiles", () => 13);
    tamper(items.near, "within", (real, ...args) =>
      real(...args).map((item: Insides) => Object.assign(item, { lease: undefined })),
    );
    const { metrics, violations } = finish(experiment);
    const reports = violations.map(describeViolation).join("\n");
    expect(reports.match(/pickups-final: item \d+ .* was confirmed to avatars \d+ and \d+/g)).toHaveLength(
      metrics.duplicatePickups,
    );
    expect(reports).toMatch(/pickups-final: .* was confirmed and then taken back/);
  });

  it("is caught when a short outage outlasts a reservation that was cut short", () => {
    expect(reportsOf("rpgquest", outages(2), () => {})).toBe("");
    const reports = reportsOf("rpgquest", outages(2), (stage) => {
      const [{ items, context }] = simulations(stage);
      const cut = new Set();
      tamper(items, "settle", (real) => {
        for (const item of items.all.values()) {
          if (!(item.lease?.untilTick < context.tick)) continue;
          item.lease = undefined;
          cut.add(item);
        }
        real();
      });
      // A new lease for the same player would mend it.
      tamper(items, "offer", (real, item, body) => cut.has(item) || real(item, body));
    });
    expect(reports).toMatch(/pickups-final: .* was confirmed and then taken back/);
  });

  it("is excused by an outage longer than the reservation", () => {
    const { metrics, violations } = finish(shipped("rpgquest", outages(9)));
    expect(metrics.revokedPickups).toBeGreaterThan(0);
    expect(violations).toEqual([]);
  });

  it("is excused where clients decide pickups", () => {
    const { metrics } = finish(shipped("race", { ...RACE, mode: "client" }));
    expect(metrics).toMatchObject({ duplicatePickups: 8, violations: 0 });
  });
});

describe("a hit that counts twice", () => {
  const inBattle = (breakServer: (simulation: Insides) => void): string =>
    reportsOf("world", BATTLE, (stage) => simulations(stage).forEach(breakServer));

  it("is caught when a server applies it again", () => {
    const reports = inBattle(({ lives }) =>
      tamper(lives, "applyHit", (real, ...args) => [real(...args), real(...args)]),
    );
    expect(reports).toMatch(/hits-add-up: attack \d+ of avatar \d+ on avatar \d+ hit twice/);
  });

  it("is caught when a server takes the health twice and tells of one hit", () => {
    const reports = inBattle(({ lives }) =>
      tamper(lives, "setVitals", (real, body, vitals) => {
        const [health, potions] = vitals.state;
        const lost = body.alive && vitals.life === body.vitals.life ? body.vitals.state[0] - health : 0;
        real(body, lost > 0 ? { ...vitals, state: [Math.max(1, health - lost), potions] } : vitals);
      }),
    );
    expect(reports).toMatch(/hits-add-up: avatar \d+ has \d+ health, and its hits and potions leave \d+/);
  });

  it("is caught when only the players are told of it twice", () => {
    const reports = reportsOf("world", BATTLE, (stage) =>
      tamper(stage, "join", (real, ...args) => {
        const actor = real(...args) as Insides;
        const { fights } = actor.host.core.client.player;
        tamper(fights, "handleHit", (handle, ...hit) => [handle(...hit), fights.shownHits.clear(), handle(...hit)]);
        return actor;
      }),
    );
    expect(reports).toMatch(/hits-add-up: the sight of attack \d+ .* came twice/);
  });
});

describe("a missing check on speed", () => {
  it("is caught at a proxy that believes its clients' positions", () => {
    const reports = reportsOf("cheats", { ...CHEATS, forgeriesPerMinute: 0 }, (stage) => {
      for (const { clients } of proxies(stage)) {
        tamper(clients, "attach", (attach, session) => {
          const known = session.local;
          attach(session);
          if (known || !session.local) return;
          const { local } = session;
          tamper(local, "handleClientRecord", (real, claimed) => {
            local.track.positionAt = () => claimed;
            real(claimed);
            delete local.track.positionAt;
          });
        });
      }
    });
    expect(reports).toMatch(/walking-pace: avatar \d+ at proxy \d moved [\d.]+ tiles in \d+ ms/);
  });

  it("is caught at a server that believes its proxies' positions", () => {
    const reports = reportsOf("cheats", CHEATS, (stage) => {
      for (const simulation of simulations(stage)) {
        tamper(simulation, "accept", (real, body, ownerCommand) => {
          if (ownerCommand.type === "record") body.track.positionAt = () => ownerCommand.record;
          real(body, ownerCommand);
          delete body.track.positionAt;
        });
      }
    });
    expect(reports).toMatch(/walking-pace: avatar \d+ at server \d moved [\d.]+ tiles in \d+ ms/);
  });
});

describe("records for proxies that have not subscribed", () => {
  it("are caught when a server sends them", () => {
    const reports = reportsOf("world", SPREAD, (stage) => {
      for (const { audiences, context } of simulations(stage)) {
        tamper(audiences, "relay", (real, body, message, delivered) => {
          const everyProxy = [...context.room.connected.keys()].filter((peer) => roleOf(peer) === "proxy");
          real(
            Object.create(body, { holders: { value: new Set([...body.holders, ...everyProxy]) } }),
            message,
            delivered,
          );
        });
      }
    });
    expect(reports).toMatch(/subscribers-only: proxy \d, by server \d, was sent a record of avatar \d+/);
  });

  it("are caught when a proxy multicasts them", () => {
    const reports = reportsOf("world", SPREAD, (stage) => {
      for (const { context } of proxies(stage)) {
        tamper(context.peers, "multicast", (real, _audience, message) => real([...stage.proxies.keys()], message));
      }
    });
    expect(reports).toMatch(/subscribers-only: proxy \d, by proxy \d, was sent a record of avatar \d+/);
  });
});

it("a view three times as wide is caught in play, with no quiet spell", () => {
  const reports = reportsOf("world", { ...SPREAD, map: "meadow", players: 24, seconds: 20 }, (stage) => {
    for (const { context } of proxies(stage)) {
      tamper(context.holdings.shown, "within", (real, focus, across, down) => real(focus, 3 * across, down));
    }
  });
  expect(reports).toMatch(/views-bounded: avatar \d+ is told of avatar \d+, which is beyond its view/);
});
