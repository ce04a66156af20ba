import { addressOf, fromMatch, toMatch } from "@nearfield/protocol";
import { expect, test } from "vitest";
import { harness, tinyGame } from "../../game/test/tiny-game.ts";
import { MatchCore } from "../src/index.ts";

const [PROXY, SERVER] = [addressOf("proxy", 0), addressOf("server", 0)];

function room(settings) {
  const core = new MatchCore(tinyGame(settings));
  const rig = harness(core, () => fromMatch);
  for (const peer of [PROXY, SERVER]) core.connect(peer, 0);
  const admit = (session, key = `key-${session}`) => {
    const join = { key, ticket: "", name: "Ann", className: "poker", party: "", bot: false, spectator: false };
    rig.tell(PROXY, toMatch, { type: "admit", session, join });
    rig.run(10);
  };
  const report = (number, durableMessage, from = SERVER) => {
    rig.tell(from, toMatch, { type: "durableMessage", number, durableMessage });
    rig.run(10);
  };
  return { core, rig, admit, report, scores: () => [...core.players.values()].map(({ score }) => score) };
}

const TOOK = { type: "took", round: 1, avatar: 1, team: 0, item: 0, generation: 0 };

test("points come from the game's rules, and a message that is repeated counts once", () => {
  const { admit, report, scores, core } = room();
  admit(1);
  admit(2);
  report(1, TOOK);
  report(1, TOOK);
  report(2, { type: "killed", round: 1, killer: 2, killerTeam: 0, victim: 1, team: 0 });
  report(3, { type: "scored", round: 1, avatar: 2, points: 1 });
  expect([scores(), core.standings.scores]).toEqual([[7, 11], []]);
});

test("a key returns to its avatar, and its old connection is evicted", () => {
  const { admit, rig } = room();
  admit(1, "same");
  admit(2, "same");
  expect(rig.said("admitted").map(({ avatar }) => avatar)).toEqual([1, 1]);
  expect(rig.said("evict")).toMatchObject([{ session: 1 }]);
});

test("a full match refuses the next player", () => {
  const { admit, rig } = room({ maxPlayers: 1 });
  admit(1);
  admit(2);
  expect(rig.said("refused")).toMatchObject([{ session: 2, reason: "full" }]);
});

test("a proxy that reports points loses its connection, and nobody gets them", () => {
  const { admit, report, scores, rig } = room();
  admit(1);
  report(1, TOOK, PROXY);
  expect([scores(), rig.closed]).toEqual([[0], [PROXY]]);
});

test("the result waits for the server's last points, and the next round starts from nothing", () => {
  const { admit, report, scores, rig, core } = room({ matchSeconds: 1, resultSeconds: 1 });
  admit(1);
  rig.run(3000);
  report(1, TOOK);
  expect([core.standings.over, scores()]).toEqual([false, [7]]);
  report(2, { type: "tallied", round: 1 });
  expect(core.standings.over).toBe(true);
  rig.run(1100);
  expect([core.standings.round, scores()]).toEqual([2, [0]]);
});
