import { addressOf, fromMatch, fromServer, MATCH, proxyToServer, roleOf, toMatch } from "@nearfield/protocol";
import { expect, test } from "vitest";
import { ClientCore } from "../../client-core/src/index.ts";
import { harness, tinyGame } from "../../game/test/tiny-game.ts";
import { ProxyCore } from "../src/index.ts";

const [PROXY, SERVER] = [addressOf("proxy", 0), addressOf("server", 0)];
const START_MS = 20_000;

/** Two players 1.5 tiles apart. Their server lists them, and then never speaks again. */
function proxy(mode) {
  const game = tinyGame({ mode });
  const core = new ProxyCore(game, 0);
  const clients = [1, 2].map((id) => new ClientCore(game, { key: `${id}`.repeat(16), name: "Ann" }));
  const addressOfClient = (index) => addressOf("client", index + 1);
  const wired = {
    receive: (...message) => core.receive(...message),
    poll(nowMs) {
      for (const [index, client] of clients.entries())
        for (const { bytes } of client.poll(nowMs)) if (bytes) core.receive(addressOfClient(index), bytes, nowMs);
      const outputs = core.poll(nowMs);
      for (const { to, bytes } of outputs)
        if (bytes) clients.find((_client, index) => addressOfClient(index) === to)?.receive(PROXY, bytes, nowMs);
      return outputs;
    },
  };
  const rig = harness(
    wired,
    (to) => ({ match: toMatch, server: proxyToServer })[roleOf(to)],
    (_to, message) => {
      if (message.type === "ping")
        rig.tell(MATCH, fromMatch, { ...message, type: "pong", matchMs: START_MS + rig.nowMs });
      if (message.type === "admit")
        rig.tell(MATCH, fromMatch, {
          ...message,
          type: "admitted",
          avatar: message.session,
          ownerEpoch: 0,
          region: 0,
          score: 0,
        });
    },
  );
  core.connect(MATCH, 0);
  rig.run(100);
  const standings = { round: 1, over: false, endTick: 1e6, people: 2, bots: 0, scores: [], flags: [] };
  rig.tell(MATCH, fromMatch, { type: "standings", standings });
  for (const [index, client] of clients.entries()) {
    core.connect(addressOfClient(index), rig.nowMs);
    client.connect(PROXY, rig.nowMs);
  }
  rig.run(100);
  core.connect(SERVER, rig.nowMs);
  for (const [index, x] of [3.5, 5].entries()) {
    const profile = { name: "Ann", team: 0, classIndex: 0, bot: false, party: 0 };
    const vitals = { life: 0, sinceTick: 0, state: [2], actedTick: 0, away: false };
    const records = [{ seq: 0, epoch: 0, life: 0, tick: 500, x, y: 2.5, intent: { kind: "stop" } }];
    rig.tell(SERVER, fromServer, {
      type: "avatar",
      snapshot: { id: index + 1, ownerEpoch: 0, home: 0, region: 0, profile, vitals, records },
    });
  }
  rig.tell(SERVER, fromServer, { type: "audience", region: 0, proxies: [0] });
  rig.run(1000);
  const lives = () => clients.map((client) => client.scene(rig.nowMs).avatars.find(({ id }) => id === 2).lives);
  return { rig, clients, lives };
}

test("a hit is shown to both and declared to the server, and is taken back when the server never confirms it", () => {
  const { rig, clients, lives } = proxy("hybrid");
  clients[0].attack(5, 2.5, rig.nowMs);
  rig.run(80);
  expect([lives(), rig.said("verdict")]).toMatchObject([[1, 1], [{ victim: 2, attack: { avatar: 1, x: 3.5 } }]]);
  rig.run(5000);
  expect(lives()).toEqual([2, 2]);
  expect(clients[1].takeEvents().filter(({ type }) => type === "revoked")).toHaveLength(1);
});

test("in server mode it passes an attack on, and decides nothing", () => {
  const { rig, clients, lives } = proxy("server");
  clients[0].attack(5, 2.5, rig.nowMs);
  rig.run(400);
  expect([lives(), rig.said("attack").length, rig.said("verdict")]).toEqual([[2, 2], 1, []]);
});

test("an ability that the state does not allow goes no further, and one that it does shows on its own screen at once", () => {
  const { rig, clients, lives } = proxy("hybrid");
  clients[1].act("rest", rig.nowMs);
  rig.run(40);
  clients[0].attack(5, 2.5, rig.nowMs);
  rig.run(80);
  expect(rig.said("act")).toEqual([]);
  clients[1].act("rest", rig.nowMs);
  expect(lives()).toEqual([1, 2]);
  rig.run(40);
  expect([lives(), rig.said("act").length]).toEqual([[2, 2], 1]);
});

test("an ability that is always allowed cannot be used to put off the hits on its player", () => {
  const { rig, clients } = proxy("hybrid");
  for (let count = 0; count < 200; count++) clients[1].act("wave", rig.nowMs);
  rig.run(200);
  clients[0].attack(5, 2.5, rig.nowMs);
  rig.run(80);
  const [{ tick, countedTick }] = rig.said("verdict");
  expect(countedTick - tick).toBeLessThan(15);
});
