import { addressOf, encode, proxyToServer } from "@nearfield/protocol";
import { ServerCore } from "@nearfield/server-core";
import { expect, test } from "vitest";
import { BATTLE, expectAt, table } from "./table.ts";

/** Proxy 1 lies. `victim` plays on proxy 0, and `own` on the liar. */
function withLiar() {
  const world = table(BATTLE);
  const [victim, own] = [world.join(0, { team: 0 }), world.join(1, { team: 0 })];
  victim.go(36.5, 24.5);
  own.go(40.5, 16.5);
  const liar = world.stage.proxies[1];
  const tell = (message) => liar.pipes.get(addressOf("server", 0)).send(encode(proxyToServer, message));
  const tick = () => Math.floor(world.stage.matchMs / 40) + 1;
  const teleport = (player) => {
    const { newest } = world.truth(player).track;
    return { ...newest, seq: newest.seq + 2, tick: tick(), x: 44, y: 8 };
  };
  return { world, victim, own, liar, tell, tick, teleport };
}

test("a proxy cannot move another's player, at a server or at a peer", () => {
  const { world, victim, liar, tell, teleport } = withLiar();
  const viewer = world.join(0, { team: 0 });
  const message = { type: "record", avatar: victim.id, record: teleport(victim) };
  tell({ ...message, delivered: [] });
  liar.act((core) => expect(core.context.peers.multicast([0], message)).toContain(0));
  world.run(1000);
  for (const seen of [world.truth(victim), viewer.sees(victim)]) expectAt(seen, { x: 36.5, y: 24.5 });
});

test("a proxy cannot claim for another's player", () => {
  const { world, victim, tell, tick } = withLiar();
  victim.go(36.5, 25.25);
  tell({
    type: "claim",
    avatar: victim.id,
    item: 1,
    generation: 0,
    life: 0,
    tick: tick(),
    leased: true,
    vouched: true,
  });
  world.run(1000);
  expect(world.decided("take")).toEqual([]);
});

test("neither a peer nor a server believes a proxy that teleports its own avatar", () => {
  const { world, victim, own, liar, tell, teleport } = withLiar();
  const message = { type: "record", avatar: own.id, record: teleport(own) };
  tell({ ...message, delivered: [0, 1] });
  liar.act((core) => core.context.peers.multicast([0], message));
  world.run(40);
  expectAt(victim.sees(own), { x: 40.5, y: 16.5 });
  world.run(1000);
  expect(world.decided("unsound")).toMatchObject([{ avatar: own.id, proxy: 1 }]);
  for (const seen of [world.truth(own), victim.sees(own)]) expectAt(seen, { x: 40.5, y: 16.5 });
});

/** What is dated far ahead must not outlast the lie either, so there the liar's own player is the one to watch. */
const FLOODS = [
  { ahead: 40, proxy: 0 },
  { ahead: 5000, proxy: 1 },
];

test.each(FLOODS)("claims dated $ahead ticks ahead keep no item from a player of proxy $proxy", ({ ahead, proxy }) => {
  const { world, victim, own, tell, tick } = withLiar();
  const taker = [victim, own][proxy];
  world.setMode("server");
  taker.go(34.5, 26.5);
  const claim = { type: "claim", item: 1, generation: 0, life: 0, tick: tick() + ahead, leased: false, vouched: true };
  for (let avatar = 100; avatar < 1200; avatar++) tell({ ...claim, avatar });
  taker.go(36.5, 26.5);
  expect(world.decided("take")).toMatchObject([{ avatar: taker.id, item: 1 }]);
});

test.each(FLOODS)("verdicts dated $ahead ticks ahead shield no player of proxy $proxy", ({ ahead, proxy }) => {
  const { world, victim, own, tell, tick } = withLiar();
  const target = [victim, own][proxy];
  const { x, y } = world.truth(target);
  const archer = world.join(0, { team: 1, className: "archer" });
  archer.go(x + 6, y);
  const attack = { avatar: 100, tick: 0, team: 0, classIndex: 1, x, y, aim: { x, y }, target: 0, judge: "edge" };
  const dates = { tick: tick() + ahead, countedTick: tick() + ahead };
  for (let id = 0; id < 17_000; id++) tell({ type: "verdict", victim: 100, attack: { ...attack, id }, ...dates });
  archer.do("attack", x, y);
  world.run(1500);
  expect(world.decided("hit")).toMatchObject([{ victim: target.id }]);
});

test("a proxy that floods a server before its first tick costs no other its connection", () => {
  const server = new ServerCore(table(BATTLE).stage.game, 0);
  const [honest, liar] = [0, 1].map((index) => addressOf("proxy", index));
  const stamp = encode(proxyToServer, { type: "stamp", matchMs: 0, clientLagMs: 0 });
  const closed = [];
  for (const proxy of [honest, liar]) server.connect(proxy);
  for (let count = 0; count < 300_000 && closed.length === 0; count++) {
    // Every 64th is the honest proxy's, and so is the one that would pass a limit on both together.
    server.receive(count % 64 === 0 ? honest : liar, stamp, 0);
    closed.push(...server.poll(0).filter(({ kind }) => kind === "close"));
  }
  expect(closed).toMatchObject([{ to: liar }]);
});
