import {
  addressOf,
  clientToProxy,
  encode,
  Link,
  PROTOCOL_VERSION,
  proxyToClient,
  WireError,
} from "@nearfield/protocol";
import { createRandom } from "@nearfield/world";
import { expect, test } from "vitest";
import { Reader } from "../../../protocol/src/bytes.ts";
import { BATTLE, expectAt, table } from "./table.ts";

const JOIN = {
  key: "k".repeat(16),
  name: "Raw",
  className: "archer",
  team: 0,
  party: "",
  bot: false,
  spectator: false,
};

/** A client that speaks the link, and says whatever a test tells it to. */
function rawClient(
  world,
  first = [
    { type: "version", version: PROTOCOL_VERSION },
    { type: "join", join: JOIN },
  ],
) {
  const { network, proxies } = world.stage;
  const core = {
    got: [],
    open: true,
    wakeAtMs: 0,
    link: new Link(proxyToClient, network.nowMs),
    connect() {},
    disconnect() {
      this.open = false;
    },
    receive(_from, bytes, nowMs) {
      this.got.push(...this.link.receive(bytes, nowMs));
    },
    poll(nowMs) {
      const outputs = [];
      this.link.poll(nowMs, (bytes) => outputs.push({ kind: "send", to: proxies[0].address, bytes }));
      this.wakeAtMs = this.link.wakeAtMs;
      return outputs;
    },
  };
  const host = network.add(addressOf("client", 1000 + network.hosts.size), core);
  network.connect(host, proxies[0]);
  const say = (message) => host.act(() => core.link.sendEvent(encode(clientToProxy, message)));
  for (const message of first) say(message);
  world.run(2500);
  const id = core.got.find(({ type }) => type === "welcome")?.avatar;
  return { core, say, id, tick: () => Math.floor(world.stage.matchMs / 40) + 1 };
}

test("a forged position moves nothing", () => {
  const world = table(BATTLE);
  const raw = rawClient(world);
  const { x, y } = world.truth(raw);
  raw.say({
    type: "record",
    record: { seq: 2, epoch: 0, life: 0, tick: raw.tick(), x: 48, y: 6, intent: { kind: "stop" } },
  });
  world.run(1000);
  expectAt(world.truth(raw), { x, y });
  expect(raw.core.got.findLast(({ type }) => type === "overrule").record).toMatchObject({ seq: 2, x, y });
});

test.each([true, false])("a claim out of reach is void (leased: %s)", (leased) => {
  const world = table(BATTLE);
  const raw = rawClient(world);
  raw.say({ type: "claim", item: 0, generation: 0, life: 0, tick: raw.tick(), leased });
  world.run(1000);
  expect(raw.core.got.filter(({ type }) => type === "outcome")).toMatchObject([{ won: false }]);
});

test("attacks faster than the cooldown are dropped", () => {
  const world = table(BATTLE);
  const raw = rawClient(world);
  for (let count = 0; count < 40; count++) {
    raw.say({ type: "attack", tick: raw.tick(), aim: { x: 0, y: 0 }, target: 0 });
    world.run(40);
  }
  world.run(1000);
  expect(world.decided("attack")).toHaveLength(2);
});

test("another version is told so", () => {
  const raw = rawClient(table(BATTLE), [{ type: "version", version: PROTOCOL_VERSION + 1 }]);
  expect(raw.core.got).toEqual([{ type: "refused", reason: "version" }]);
  expect(raw.core.open).toBe(false);
});

test("a flood costs the connection", () => {
  const world = table(BATTLE);
  const raw = rawClient(world);
  for (let count = 0; count < 1500; count++) raw.say({ type: "act", ability: 0, tick: 0 });
  world.run(500);
  expect(world.closes).toEqual(["client: too many messages"]);
});

test("well-formed nonsense costs its senders their connections at worst, and others play on", () => {
  const world = table(BATTLE);
  const honest = world.join(0);
  const random = createRandom(1);
  const byte = () => Math.floor(random() * [3, 16, 256, 256][Math.floor(random() * 4)]);
  let said = 0;
  for (let client = 0; client < 25; client++) {
    const join = { ...JOIN, key: `${client}`.padEnd(16, "k"), spectator: client % 5 === 0 };
    const raw = rawClient(world, [
      { type: "version", version: PROTOCOL_VERSION },
      { type: "join", join },
    ]);
    for (let attempt = 0; attempt < 400 && raw.core.open; attempt++) {
      const bytes = Uint8Array.from([2 + Math.floor(random() * 10), ...Array.from({ length: 40 }, byte)]);
      try {
        raw.say(clientToProxy.read(new Reader(bytes)));
        said++;
      } catch (error) {
        if (!(error instanceof WireError)) throw error;
      }
      world.run(5);
    }
  }
  expect(said).toBeGreaterThan(200);
  expect(world.closes.filter((close) => !close.startsWith("client") && !close.includes("needed"))).toEqual([]);
  honest.go(30.5, 4.5);
  expectAt(world.truth(honest), { x: 30.5, y: 4.5 });
  expect(honest.events("lost")).toEqual([]);
});

test("strikes follow a player to another proxy: first it loses its authority, and then its place", () => {
  const world = table(BATTLE, {}, { serverMs: [100, 100] });
  const key = "a-cheat's-own-key";
  const viewer = world.join(1, { team: 0 });
  const fireTwice = (player, times) => {
    for (let count = 0; count < times; count++) {
      player.do("attack", 0, 0);
      player.client.player.fights.readyTick = 0;
      player.do("attack", 0, 0);
      world.run(1300);
    }
  };
  const first = world.join(0, { key, team: 0 });
  first.go(30.5, 26.5);
  fireTwice(first, 2);
  expect(first.scene().self.authority).toBe("client");
  expect(world.turnDelayMs(first, viewer, 0)).toBeLessThan(30);

  const second = world.join(1, { key });
  fireTwice(second, 1);
  expect(second.scene().self.authority).toBe("server");
  expect(world.turnDelayMs(second, viewer, 0)).toBeGreaterThan(200);

  const third = world.join(0, { key });
  expect(third.client.mode).toBe("server");
  fireTwice(third, 7);
  expect(third.events("refused")).toMatchObject([{ reason: "removed" }]);
  expect(world.join(1, { key }).events("refused")).toMatchObject([{ reason: "removed" }]);
  expect(viewer.sees(first)).toBeUndefined();
});
