import { addressOf, fromMatch, fromServer, MATCH, proxyToServer, toMatch } from "@nearfield/protocol";
import { expect, test } from "vitest";
import { harness, tinyGame } from "../../game/test/tiny-game.ts";
import { ServerCore } from "../src/index.ts";

const PROXIES = [0, 1].map((index) => addressOf("proxy", index));
const START_MS = 20_000;

/** Avatars 1 and 2 stand 1.5 tiles apart, each at a proxy of its own. */
function server(mode = "server") {
  const core = new ServerCore(tinyGame({ mode }), 0);
  const rig = harness(
    core,
    (to) => (to === MATCH ? toMatch : fromServer),
    (_to, message) =>
      message.type === "ping" &&
      rig.tell(MATCH, fromMatch, { ...message, type: "pong", matchMs: START_MS + rig.nowMs }),
  );
  for (const peer of [MATCH, ...PROXIES]) core.connect(peer);
  rig.run(100);
  rig.tell(MATCH, fromMatch, { type: "round", round: 1, endTick: 1e6 });
  for (const [home, proxy] of PROXIES.entries()) {
    const profile = { name: "Ann", team: 0, classIndex: 0, bot: false, party: 0 };
    const durableMessage = { type: "spawn", avatar: home + 1, home, ownerEpoch: 0, profile };
    rig.tell(MATCH, fromMatch, { type: "durableMessage", number: home + 1, durableMessage });
    rig.tell(proxy, proxyToServer, { type: "subscribe", region: 0 });
  }
  rig.run(1000);
  const tick = () => Math.floor((START_MS + rig.nowMs) / 40) + 1;
  const tell = (proxy, message, thenMs = 600) => {
    rig.tell(PROXIES[proxy], proxyToServer, message);
    rig.run(thenMs);
  };
  const poke = (judge = "server", thenMs = 600, proxy = 0) => {
    const attack = {
      avatar: 1,
      id: tick(),
      tick: tick(),
      team: 0,
      classIndex: 0,
      x: 3.5,
      y: 2.5,
      aim: { x: 5, y: 2.5 },
      target: 0,
      judge,
    };
    tell(proxy, { type: "attack", attack, delivered: [] }, thenMs);
    return attack;
  };
  const lives = () => [...core.avatars].map(({ vitals }) => vitals.state[0]);
  const results = () => rig.said("durableMessage").map(({ durableMessage }) => durableMessage.type);
  return { rig, tick, tell, poke, lives, results };
}

test("hits, an ability, a death and the respawn follow the game's rules", () => {
  const { rig, tick, tell, poke, lives, results } = server();
  poke();
  expect(lives()).toEqual([2, 1]);
  tell(1, { type: "act", avatar: 2, ability: 0, tick: tick() });
  expect(lives()).toEqual([2, 2]);
  poke();
  poke();
  expect([lives(), results()]).toEqual([
    [2, 0],
    ["scored", "scored", "scored", "killed"],
  ]);
  rig.run(1000);
  expect(lives()).toEqual([2, 2]);
});

test("a proxy speaks only for its own players", () => {
  const { poke, lives } = server();
  poke("server", 600, 1);
  expect(lives()).toEqual([2, 2]);
});

test("a hit that the victim's proxy leaves out is applied after a wait, and one that it declares sooner and once", () => {
  const { rig, tell, poke, lives } = server("hybrid");
  poke("edge", 400);
  expect(lives()).toEqual([2, 2]);
  rig.run(300);
  tell(1, { type: "act", avatar: 2, ability: 0, tick: 0 });
  const attack = poke("edge", 0);
  tell(1, { type: "verdict", victim: 2, attack, tick: attack.tick, countedTick: attack.tick }, 400);
  expect(lives()).toEqual([2, 1]);
  rig.run(1000);
  expect(lives()).toEqual([2, 1]);
});

test("the earlier of two claims wins, though it comes later", () => {
  const { rig, tick, tell } = server();
  const claim = { type: "claim", item: 0, generation: 0, life: 0, leased: false, vouched: true };
  tell(0, { ...claim, avatar: 1, tick: tick() + 1 }, 0);
  tell(1, { ...claim, avatar: 2, tick: tick() });
  expect(rig.said("outcome")).toMatchObject([
    { avatar: 2, won: true },
    { avatar: 1, won: false, winner: 2 },
  ]);
});
