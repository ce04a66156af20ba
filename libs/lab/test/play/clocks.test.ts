import { createGame } from "@nearfield/games";
import { roleOf } from "@nearfield/protocol";
import { expect, test } from "vitest";
import { Stage } from "../../src/stage.ts";
import { BATTLE } from "./table.ts";

const cases = ["client", "proxy", "server"].flatMap((role) => [-5, -2, 2, 5].map((percent) => [role, percent]));

test.each(cases)(
  "a %s whose clock is off by %i percent keeps the match's time, and no turn is corrected",
  (role, percent) => {
    const stage = new Stage({
      game: createGame({ mapName: "field", mapText: BATTLE, settings: {} }),
      proxies: 1,
      seed: 1,
      conditions: () => ({ delayMs: 20, jitterMs: 15 }),
      clocks: (address) => (roleOf(address) === role ? { driftPpm: percent * 1e4 } : {}),
    });
    const corrections = [];
    const onEvent = (event) => event.type === "correction" && corrections.push(event);
    const { host } = stage.join(0, { behaviour: () => () => 1e9, onEvent });
    const { client } = host.core;
    while (!client.playing) stage.network.runFor(50);
    const offMs = [];
    for (let turn = 0; turn < 120; turn++) {
      host.act((_bot, nowMs) => client.steer(turn * 2, nowMs));
      stage.network.runFor(500);
      offMs.push(Math.abs(client.matchMs(host.nowMs) - stage.matchMs));
    }
    expect(corrections).toEqual([]);
    expect(Math.max(...offMs.slice(30))).toBeLessThan(30);
  },
);
