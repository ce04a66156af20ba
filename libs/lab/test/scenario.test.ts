import { addressOf, MATCH } from "@nearfield/protocol";
import { InputError } from "@nearfield/world";
import { describe, expect, it } from "vitest";
import { conditionsBetween, parseScenario, SITES, withOverrides } from "../src/index.ts";

describe("a scenario", () => {
  it("gets its defaults, and reads back from JSON as it was", () => {
    const scenario = parseScenario({ players: 5 });
    expect(scenario).toMatchObject({ format: 1, players: 5, mode: "hybrid", network: { matrix: SITES, loss: 0 } });
    expect(parseScenario(JSON.parse(JSON.stringify(scenario)))).toStrictEqual(scenario);
  });

  it("leaves to the map what a map can say", () => {
    expect(Object.keys(parseScenario({}).settings)).not.toContain("rules");
  });

  it.each([
    [{ palyers: 3 }, "palyers: no such key"],
    [{ network: { los: 0.1 } }, "network.los: no such key"],
    [{ network: { loss: 10 } }, "network.loss:"],
    [{ format: 2 }, "format: this version reads format 1"],
    [{ players: 2000 }, "players: more than settings.maxPlayers"],
    [{ network: { serverSite: "Mars" } }, 'network.serverSite: "Mars" is not one of Virginia'],
    [{ network: { matrix: { sites: ["A", "B"], roundTripsMs: [[0, 1]] } } }, "network.matrix.roundTripsMs:"],
    [{ variant: "third" }, "variant:"],
    [{ workload: "race", map: "duel" }, "map: race draws its own map"],
    [{ seconds: 5, schedule: [{ atSeconds: 6, mode: "server" }] }, "schedule.0.atSeconds:"],
    [null, "scenario: it is empty"],
    [{ network: null }, "network: it is empty"],
    [{ Warmup_seconds: 3 }, "Warmup_seconds: no such key (there is warmupSeconds)"],
    [{ loss: 0.1 }, "loss: no such key (there is network.loss)"],
    [{ mode: "Server" }, 'mode: "Server" is not one of server, client, hybrid'],
    [{ network: { loss: "0,05" } }, 'network.loss: expected number, not "0,05" (write it with a decimal point'],
    [{ network: { loss: 0, 5: null } }, "if it follows a decimal comma"],
    [{ network: { loss: "5%" } }, "a share is from 0 to 1"],
    [{ name: 2027 }, "name: expected string, not 2027 (put it in quotes)"],
  ])("names the key at fault in %j", (value, message) => {
    expect(() => parseScenario(value)).toThrow(InputError);
    expect(() => parseScenario(value)).toThrow(message);
  });
});

describe("overrides", () => {
  const base = parseScenario({ schedule: [{ atSeconds: 1, mode: "server" }] });

  it("reach any parameter, by its full or its short name, and leave the original alone", () => {
    const overrides = { loss: 0.1, "settings.servers": 5, provisional: false, "schedule.0.mode": "client" };
    expect(withOverrides(base, { ...overrides, seed: undefined })).toMatchObject({
      seed: 1,
      network: { loss: 0.1, lastMileMs: 10 },
      settings: { servers: 5 },
      authority: { provisional: false },
      schedule: [{ atSeconds: 1, mode: "client" }],
    });
    expect(base.network.loss).toBe(0);
  });

  it("take a key back to its default with null", () => {
    const own = withOverrides(base, { extension: "mine.ts", loss: 0.1, pickup: "client" });
    expect(withOverrides(own, { extension: null, loss: null, pickup: null })).toStrictEqual(base);
  });

  it.each(["nonsense", "network.nonsense", "seed.high", "schedule.3.mode"])("refuse %s", (key) => {
    expect(() => withOverrides(base, { [key]: 1 })).toThrow(key);
  });
});

describe("the conditions between hosts", () => {
  const client = addressOf("client", 0);
  const server = addressOf("server", 1);
  const proxies = SITES.sites.map((_, index) => addressOf("proxy", index));

  it("average 85 ms from player to player directly, and 132 ms through Virginia", () => {
    const { network } = parseScenario({});
    const routeMs = (...hosts: number[]) =>
      hosts.slice(1).reduce((sum, to, hop) => sum + conditionsBetween(network, hosts[hop] as number, to).delayMs, 0);
    const meanMs = (via: number[]) =>
      proxies.flatMap((a) => proxies.map((b) => routeMs(client, a, ...via, b, client))).reduce((a, b) => a + b) / 64;
    expect(Math.round(meanMs([]))).toBe(85);
    expect(Math.round(meanMs([server]))).toBe(132);
  });

  it("are impaired only on the links that the scenario names, and never among the servers", () => {
    const { network } = parseScenario({ network: { loss: 0.2, impairedLinks: ["server"], extraServerMs: 100 } });
    expect(conditionsBetween(network, addressOf("proxy", 1), server)).toMatchObject({ delayMs: 87, loss: 0.2 });
    expect(conditionsBetween(network, client, addressOf("proxy", 1))).toEqual({ delayMs: 5 });
    expect(conditionsBetween(network, server, MATCH).loss).toBeUndefined();
  });
});
