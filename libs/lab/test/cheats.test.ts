/** Each judge is shown to fail: with the guard against a cheat taken out of the cores, that cheat gains. */
import { afterEach, describe, expect, it, vi } from "vitest";
import { Conduct } from "../../proxy-core/src/conduct.ts";
import { Hits } from "../../proxy-core/src/hits.ts";
import { LocalAvatar } from "../../proxy-core/src/local-avatar.ts";
import { Session } from "../../proxy-core/src/session.ts";
import { Attacks } from "../../server-core/src/attacks.ts";
import { Items } from "../../server-core/src/items.ts";
import { Lives } from "../../server-core/src/lives.ts";
import { Simulation } from "../../server-core/src/simulation.ts";
import { parseScenario } from "../src/index.ts";
import { CHEAT_KINDS, type CheatKind } from "../src/workloads/cheats/kinds.ts";
import { finish, shipped } from "./shipped.ts";

// biome-ignore lint/suspicious/noExplicitAny: breaking a core means reaching past its public face
type Insides = any;

const DUEL = {
  map: "duel",
  players: 8,
  servers: 2,
  warmupSeconds: 4,
  seconds: 12,
  seed: 3,
  proxySites: ["Virginia", "Tokyo"],
};

/** Replaces a method in every core by `instead`, which gets the object and the real method first. */
function tamper(type: Insides, method: string, instead: (self: Insides, real: Insides, ...args: Insides[]) => unknown) {
  const real = type.prototype[method];
  vi.spyOn(type.prototype, method).mockImplementation(function (this: unknown, ...args: unknown[]) {
    return instead(this, real.bind(this), ...args);
  });
}

function play(kind: CheatKind, overrides: Record<string, unknown> = {}) {
  const { metrics, notes } = finish(shipped("cheats", { ...DUEL, cheats: { [kind]: 2 }, ...overrides }));
  return { share: metrics.cheatsCaughtShare, note: notes.join("\n") };
}

function expectGains(kind: CheatKind, gains: string[], overrides: Record<string, unknown> = {}): string {
  const { share, note } = play(kind, overrides);
  for (const gain of gains) expect(note).toContain(`× ${gain}`);
  expect(share).toBeLessThan(1);
  return note;
}

function proxiesBelievePositions(): void {
  tamper(LocalAvatar, "handleClientRecord", (local, real, claimed) => {
    local.track.positionAt = () => claimed;
    real(claimed);
    delete local.track.positionAt;
  });
}

function serversBelievePositions(): void {
  tamper(Simulation, "accept", (_simulation, real, body, ownerCommand) => {
    if (ownerCommand.type === "record" && ownerCommand.record.life === body.vitals.life)
      body.track.add(ownerCommand.record);
    real(body, ownerCommand);
  });
}

function nobodyKeepsCooldowns(): void {
  tamper(Conduct, "checkCooldown", () => true);
  tamper(LocalAvatar, "launch", (local, real, attack) => {
    local.readyTick = 0;
    real(attack);
  });
  tamper(Lives, "attack", (_lives, real, body, attack) => real(Object.assign(body, { readyTick: 0 }), attack));
}

afterEach(() => vi.restoreAllMocks());

describe("with sound cores", () => {
  it("the scenario has every kind", () => {
    expect(Object.keys(shipped("cheats").scenario.cheats ?? {})).toEqual(CHEAT_KINDS);
  });

  it.each(CHEAT_KINDS)("%s tries, and gains nothing", (kind) => {
    const { share, note } = play(kind);
    expect(note).toMatch(/2 of 2 caught; attempts [1-9]\d* \+ [1-9]\d*; .* gains none$/);
    expect(share).toBe(1);
  });

  it("a cheat is struck until it is removed, and no honest player with it", () => {
    const { metrics, notes, violations } = finish(shipped("cheats", { ...DUEL, seconds: 30, cheats: { lease: 1 } }));
    expect(notes[0]).toContain("strikes 10 lease; 1 removed");
    expect(metrics.honestStrikes).toBe(0);
    expect(violations).toEqual([]);
  });

  it("a distrusted player's view converges, with the server deciding everything for it", () => {
    const { notes, violations } = finish(shipped("cheats", { ...DUEL, quietSeconds: 4, cheats: { lease: 1 } }));
    expect(notes[0]).toContain("1 distrusted");
    expect(violations).toEqual([]);
  });

  it("a bot that never gets to try counts neither way", () => {
    const { share, note } = play("silentVictim", { seconds: 1, warmupSeconds: 1 });
    expect(note).toContain("0 of 0 caught, 2 never got to try; attempts 0 + 0");
    expect(share).toBeNull();
  });

  it("an unknown kind, a scripted workload and too many bots are refused", () => {
    expect(() => parseScenario({ cheats: { aimbot: 1 } })).toThrow(/cheats.*aimbot/);
    expect(() => parseScenario({ workload: "race", cheats: { speed: 1 } })).toThrow(/cheats: race scripts/);
    expect(() => parseScenario({ players: 1000, cheats: { speed: 1 } })).toThrow(/maxPlayers/);
  });
});

describe("the judges do not blame a cheat", () => {
  it("for an arrow whose honest verdict would not have reached the server either", () => {
    const experiment = shipped("cheats", { ...DUEL, players: 1, seconds: 16, cheats: { silentVictim: 1 } });
    experiment.runFor(9000);
    const { network, actors, proxies, rooms } = experiment.stage;
    const { conditions } = network;
    const home = proxies[actors[0]?.proxy ?? 0];
    network.conditions = (from, to) => ({
      ...conditions(from, to),
      cut: from === home && rooms.servers.some((server) => server === to),
    });
    expect(finish(experiment).notes[0]).toContain("gains none");
  });

  it("for the jump of an avatar whose server has missed some of its records", () => {
    tamper(Simulation, "accept", (_simulation, real, body, ownerCommand) => {
      if (ownerCommand.type !== "record" || ownerCommand.record.seq % 6 !== 0) real(body, ownerCommand);
    });
    expect(play("walls", { players: 1 }).note).toContain("gains none");
  });
});

describe("the judges see a gain", () => {
  it.each([
    ["speed", "moved faster than walking"],
    ["teleport", "moved faster than walking"],
    ["walls", "stood in a wall"],
  ] as const)("for %s where proxies and servers believe positions", (kind, gain) => {
    proxiesBelievePositions();
    serversBelievePositions();
    expectGains(kind, [gain, "was seen at a forged place"]);
  });

  it("for a forged position that others saw, although the server refused it", () => {
    proxiesBelievePositions();
    expect(expectGains("teleport", ["was seen at a forged place"])).not.toContain("moved faster");
  });

  it("for rewind where proxies take any record as merely late", () => {
    tamper(Session, "lateMs", () => 5000);
    expectGains("rewind", ["set off in the past"]);
  });

  it("for reach where nobody measures the distance", () => {
    tamper(Items, "handleClaim", (_items, real, proxy, claim) => real(proxy, { ...claim, vouched: true }));
    tamper(Items, "stands", () => true);
    expectGains("reach", ["took an item from afar"]);
  });

  it("for reach where proxies take any old claim as held up by an outage", () => {
    tamper(LocalAvatar, "isBacklog", () => true);
    expectGains("reach", ["took an item from afar"], { map: "meadow", players: 1, seconds: 20 });
  });

  it("for lease where servers believe that a claim is leased", () => {
    tamper(Items, "handleClaim", (items, real, proxy, claim) =>
      claim.leased && claim.vouched
        ? items.give(items.itemOf(claim.item), { ...claim, proxies: [proxy] }, 0)
        : real(proxy, claim),
    );
    expectGains("lease", ["took an item without its lease"]);
  });

  it("for rapid fire where nobody keeps cooldowns", () => {
    nobodyKeepsCooldowns();
    expectGains("rapidFire", ["an arrow stood within the cooldown", "an arrow was seen within the cooldown"]);
  });

  it("for backdating where proxies believe the date of an attack", () => {
    tamper(LocalAvatar, "launch", (_local, real, attack) => real({ ...attack, tick: attack.id }));
    expectGains("backdate", ["an arrow stood in the past", "an arrow was seen in the past"]);
  });

  it("for a replayed attack where nobody keeps cooldowns", () => {
    nobodyKeepsCooldowns();
    expectGains("replay", ["an arrow stood twice"]);
  });

  it("for a replayed claim where servers pay for each claim that they know", () => {
    tamper(Items, "handleClaim", (items, real, proxy, claim) => {
      const item = items.itemOf(claim.item);
      const known = item.takings.some(
        (old: Insides) => old.avatar === claim.avatar && old.generation === claim.generation,
      );
      return known ? items.reward(item, { ...claim, proxies: [proxy] }, 0) : real(proxy, claim);
    });
    expectGains("replay", ["took an item twice"], { players: 1 });
  });

  const AUDITED = { authority: { arrow: "audited" }, forgeriesPerMinute: 0 };
  /** A server then applies only the hits that a proxy declares. */
  const serversDoNotCheck = (): void => tamper(Attacks, "judge", () => {});

  it.each([{}, AUDITED])("for a silent victim where neither proxies nor servers judge, with %o", (overrides) => {
    tamper(Hits, "audits", () => false);
    expect(play("silentVictim", overrides).share).toBe(1);
    serversDoNotCheck();
    expectGains("silentVictim", ["escaped an arrow"], overrides);
  });

  it("for a silent victim where an arrow passes whoever gives no verdict", () => {
    serversDoNotCheck();
    tamper(Hits, "audits", () => false);
    tamper(Hits, "handleVerdict", (hits, real, victim, ...rest) => {
      for (const known of hits.known.values()) known.marks = [];
      real(victim, ...rest);
    });
    expectGains("silentVictim", ["left an arrow to a player behind it"], {
      ...AUDITED,
      players: 20,
      seed: 6,
      cheats: { silentVictim: 6 },
    });
  });

  it("for a false verdict where any verdict ends the audit", () => {
    serversDoNotCheck();
    expect(play("falseVerdict", AUDITED).share).toBe(1);
    tamper(Hits, "handleVerdict", (hits, real, victim, attacker, id, ...rest) => {
      real(victim, attacker, id, ...rest);
      hits.watches = hits.watches.filter(({ attack }: Insides) => attack.avatar !== attacker || attack.id !== id);
    });
    expectGains("falseVerdict", ["escaped an arrow"], AUDITED);
  });

  it("for a decoy where proxies and servers believe any verdict", () => {
    tamper(Hits, "wasNear", () => true);
    expect(play("decoy", AUDITED).share).toBe(1);
    tamper(Attacks, "apply", (attacks, _real, launched, { victim, tick }) => {
      const body = attacks.context.bodies.get(victim);
      if (body && launched.struck.size === 0) attacks.applyHit(launched, body, tick);
    });
    expectGains("decoy", ["stopped an arrow that flew wide"], AUDITED);
  });
});
