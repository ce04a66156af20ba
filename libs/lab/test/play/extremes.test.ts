/** Whatever one hop accepts, every later hop and the journal accept, and only the sender loses its connection. */
import {
  addressOf,
  clientToProxy,
  EVERYONE,
  encode,
  FRAME_LIMIT_BYTES,
  indexOf,
  Link,
  MATCH,
  PACKET_LIMIT_BYTES,
  PROTOCOL_VERSION,
  proxyToClient,
  roleOf,
} from "@nearfield/protocol";
import { createRandom, hashInts } from "@nearfield/world";
import { describe, expect, test } from "vitest";
import { shapesOf, TABLES } from "../../../protocol/test/shapes.ts";
import { floodsOf, forgeriesOf } from "./forgery.ts";
import { expectAt, field, table } from "./table.ts";

const SEED = Number(process.env.EXTREMES_SEED ?? 1);
/** With it each forgery gets a world of its own, under both rules, so that none hides another. That takes minutes. */
const APART = process.env.EXTREMES_APART !== undefined;
const MIXES = 12;
/** Of events, and of avatars in a view. Far more than a bystander gets from play, and far less than a flood. */
const DELUGE = 400;
/** Two servers meet at x = 32. */
const MAP = field(
  [
    ["1", 28, 16],
    ["2", 58, 28],
    ["F", 28, 8],
    ["P", 20, 26],
    ["S", 28, 14],
    ["S", 26, 16],
    ["S", 28, 18],
    ["S", 24, 18],
    ["$", 30, 8],
  ],
  64,
);
const RULES = ["treasure", "battle"];
/** Until a proxy has given up what it held for a player. */
const LINGER_MS = 7500;
const IDLE = () => () => 1e9;
const ROUTINE = /^(server: no longer needed|proxy: no region in common|(client|proxy): (refused|left))$/;

const [PROXY, PEER] = [0, 1].map((index) => addressOf("proxy", index));
const [SERVER, NEIGHBOUR] = [0, 1].map((index) => addressOf("server", index));

function byFrame(from, to) {
  return {
    from,
    way: ({ hosts }) => hosts.get(from).pipes.get(to),
    send: (pipe, bytes) => pipe.send(bytes),
  };
}

function byLink(from, way) {
  return {
    from,
    way,
    send(link, bytes) {
      link.sendEvent(bytes);
    },
  };
}

const ownLink = ({ own }) => own.client.playing && own.client.connection.current?.link;
const replicaMeshOf = ({ hosts }) => hosts.get(PROXY).core.halves.replicaMesh;

/** A connection that has said only its version, as one that is about to join has. */
const newcomer = {
  way({ stage: { network, proxies } }) {
    const core = { connect() {}, disconnect() {}, receive() {}, poll: () => [], wakeAtMs: Number.POSITIVE_INFINITY };
    const host = network.add(addressOf("client", 1000 + network.hosts.size), core);
    network.connect(host, proxies[0]);
    return host.pipes.get(PROXY);
  },
  send(pipe, bytes) {
    const link = new Link(proxyToClient, 0);
    link.sendEvent(encode(clientToProxy, { type: "version", version: PROTOCOL_VERSION }));
    link.sendEvent(bytes);
    link.poll(0, (packet) => pipe.send(packet));
  },
};

/**
 * Proxy 0, server 0, the match room or a player of proxy 0 sends. A room or a replica is `trusted`: it has the right to
 * move, stop or remove anybody, so only the connections and the journals are held to account.
 */
const HOPS = [
  { table: "clientToProxy", name: "a newcomer to a proxy", ...newcomer, once: true },
  { table: "clientToProxy", name: "a player to its proxy", ...byLink(undefined, ownLink) },
  { table: "clientToProxy", name: "a player to its replica", ...byLink(undefined, ownLink), topology: "replicated" },
  { table: "proxyToServer", name: "a proxy to a server", ...byFrame(PROXY, SERVER) },
  { table: "proxyToServer", name: "a proxy to a server's neighbour", ...byFrame(PROXY, NEIGHBOUR), once: true },
  { table: "toMatch", name: "a proxy to the match room", ...byFrame(PROXY, MATCH) },
  {
    table: "proxyToProxy",
    name: "a proxy to its peer",
    ...byLink(PROXY, ({ hosts }) => hosts.get(PROXY).core.context.peers.peers.get(1)?.link),
  },
  ...[
    {
      table: "proxyToClient",
      name: "a proxy to its player",
      ...byLink(
        PROXY,
        ({ hosts, own }) =>
          own.client.playing && hosts.get(PROXY).core.clients.byAvatar.get(own.client.player.avatar)?.link,
      ),
    },
    { table: "fromServer", name: "a server to an avatar's proxy", ...byFrame(SERVER, PROXY) },
    { table: "fromServer", name: "a server to another proxy", ...byFrame(SERVER, PEER) },
    { table: "fromServer", name: "a server to its neighbour", ...byFrame(SERVER, NEIGHBOUR) },
    { table: "toMatch", name: "a server to the match room", ...byFrame(SERVER, MATCH) },
    { table: "fromMatch", name: "the match room to a proxy", ...byFrame(MATCH, PROXY) },
    { table: "fromMatch", name: "the match room to a server", ...byFrame(MATCH, SERVER) },
    ...[
      { table: "toMatch", name: "a replica to the match room", ...byFrame(PROXY, MATCH) },
      { table: "fromMatch", name: "the match room to a replica", ...byFrame(MATCH, PROXY) },
      {
        table: "replicaToReplica",
        name: "a replica to another",
        ...byLink(PROXY, (play) => replicaMeshOf(play).replicaLinks.get(1)?.link),
      },
      {
        table: "fromServer",
        name: "a replica's server to all others",
        from: PROXY,
        way: (play) => replicaMeshOf(play).replicaLinks.get(1)?.open && replicaMeshOf(play),
        send: (replicaMesh, bytes) => replicaMesh.send(indexOf(EVERYONE), bytes),
      },
    ].map((hop) => ({ ...hop, topology: "replicated" })),
  ].map((hop) => ({ ...hop, trusted: true })),
].map((hop) => ({ topology: "regional", ...hop }));

/** A world in which the sender's own player stands among bystanders, who are on every proxy that does not lie. */
class Play {
  /** What must not have happened. */
  harms = [];
  sent = 0;

  constructor(hop, rules) {
    const { topology, from } = hop;
    this.hop = hop;
    this.world = table(MAP, { topology, rules }, { serverMs: [10, 10, 10], durable: topology === "regional" });
    this.stage = this.world.stage;
    this.hosts = this.stage.network.hosts;
    this.own = this.join(0);
    this.bystanders = (from === undefined ? [0, 1] : [1, 2]).map((proxy) => this.join(proxy));
    this.world.run(1000);
    this.stage.network.onClose = (by, peer, reason) => {
      if (!this.isFair(by, peer, reason)) this.harms.push(`${roleOf(by.address)} closed ${roleOf(peer)}: ${reason}`);
    };
    this.stage.network.onSend = ({ from: { address }, reliable, bytes }) => {
      const isHonest = address !== from && roleOf(address) !== "client";
      if (isHonest && bytes.length > (reliable ? FRAME_LIMIT_BYTES : PACKET_LIMIT_BYTES))
        this.harms.push(`${roleOf(address)} sent ${bytes.length} bytes`);
    };
  }

  isFair(by, peer, reason) {
    const { topology, from } = this.hop;
    if (by.address === from || peer === from || ROUTINE.test(`${roleOf(peer)}: ${reason}`)) return true;
    // A replica that hangs up on the match room starts afresh, and so hangs up on all others too.
    if (topology === "replicated" && from === MATCH) return by.address === PROXY || peer === PROXY;
    if (from === MATCH) return reason === "the avatar is gone";
    // Where a player sends, `expectAllPlay` tells its connection from those of the bystanders.
    return from === undefined && [by.address, peer].some((end) => roleOf(end) === "client");
  }

  join(proxy, key) {
    const events = [];
    const actor = this.stage.join(proxy, {
      behaviour: IDLE,
      join: { team: 0, className: "archer", ...(key && { key }) },
      onEvent: (event) => events.push(event),
    });
    const { client } = actor.host.core;
    const act = (control, ...args) => actor.host.act((_bot, nowMs) => client[control](...args, nowMs));
    const scene = () => client.scene(actor.host.nowMs);
    return { actor, client, events, act, scene };
  }

  /** What an honest sender would now put in a field of each name. */
  get usual() {
    const { own, stage } = this;
    const avatar = own.client.player.avatar;
    const body = stage.servers.flatMap(({ core }) => [...core.avatars]).find(({ id }) => id === avatar);
    const tick = Math.floor(stage.matchMs / stage.game.tickMs) + 1;
    const { seq = 0, epoch = 0, life = 0 } = body?.track.newest ?? {};
    const { x = 28, y = 16, region = 5, ownerEpoch = 0 } = body ?? {};
    const session = stage.proxies[0].core.avatars.get(avatar)?.session?.id ?? 0;
    const each = (names, value) => Object.fromEntries(names.split(" ").map((name) => [name, value]));
    return {
      ...{
        seq: seq + 2,
        epoch,
        life,
        x,
        y,
        region,
        ownerEpoch: ownerEpoch + 1,
        session,
        matchMs: Math.round(stage.matchMs),
      },
      ...each("avatar id victim attacker killer", avatar),
      ...each("tick untilTick sinceTick settledTick heardTick", tick),
      ...each("proxy home owner team item generation delivered leavesTick", 0),
      ...each("spectator forGood leased away", false),
      ...{ number: 10_000 + this.sent, endTick: tick + 10_000, version: PROTOCOL_VERSION },
      key: `forged-${this.sent}`.padEnd(16, "."),
    };
  }

  /** Waits for the sender to have its connection again. */
  send(forgery) {
    const { hop, world, stage } = this;
    let way = hop.way(this);
    for (let waitedMs = 0; !way || way.heard === false; waitedMs += 100) {
      if (waitedMs > 5000) return false;
      if (this.own.events.some(({ type }) => type === "refused") || waitedMs === 2000) this.own = this.join(0);
      stage.rooms.link();
      world.run(100);
      way = hop.way(this);
    }
    for (const [count, bytes] of forgery(this.usual).entries()) {
      hop.send(way, bytes);
      if (count % 500 === 499) this.flush(10);
    }
    this.sent++;
    this.flush(50);
    for (const { events, client } of this.bystanders)
      if (!hop.trusted && Math.max(events.length, client.sightings.size) > DELUGE)
        this.harms.push("a bystander is flooded");
    return true;
  }

  flush(ms) {
    (this.hosts.get(this.hop.from) ?? this.own.actor.host).poll();
    this.world.run(ms);
  }

  /** Makes later hops add to what they were told: a change of proxy, a handoff, and a successor for each room. */
  carryOn() {
    const { world, stage } = this;
    stage.rooms.link();
    world.run(1000);
    this.own.actor.gone = true;
    this.moved = this.join(1, this.own.client.request.key);
    world.run(1000);
    this.moved.act("walkTo", 34.5, 20.5);
    world.run(2500);
    if (this.hop.topology === "replicated") return;
    const rooms = [stage.match, ...stage.rooms.servers];
    for (const room of rooms) stage.rooms.crash(room, 100);
    world.run(2000);
    for (const { core } of rooms) for (const key of core.damage.keys()) this.harms.push(`${key} is unreadable`);
  }

  expectAllPlay() {
    const { world, bystanders, moved } = this;
    const [walker, watcher] = bystanders;
    const late = this.join(1);
    const sees = (viewer, { client }) => viewer.scene().avatars.find(({ id }) => id === client.player.avatar);
    const battle = this.stage.game.settings.rules === "battle";
    const prize = { x: battle ? 28.5 : 30.5, y: 8.5 };
    walker.act("walkTo", prize.x, prize.y);
    moved.act("walkTo", 36.5, 14.5);
    watcher.act("say", "Still here");
    world.run(4000);
    expectAt(sees(watcher, walker), prize);
    expect(walker.scene().self.score).toBeGreaterThan(0);
    expect(walker.events).toContainEqual(expect.objectContaining({ type: "chat", text: "Still here" }));
    expect(sees(late, walker)).toBeDefined();
    for (const { events } of bystanders) expect(events).not.toContainEqual({ type: "lost" });
    // Its proxy may have had it removed, but cannot follow it to another.
    if (moved.events.some(({ type }) => type === "refused")) return;
    expect(moved.events).not.toContainEqual({ type: "lost" });
    for (const viewer of bystanders) expectAt(sees(viewer, moved), { x: 36.5, y: 14.5 });
  }
}

function check(hop, rules, forgeries) {
  const play = new Play(hop, rules);
  for (const forgery of forgeries) expect(play.send(forgery), "the sender is let back in").toBe(true);
  play.carryOn();
  if (hop.trusted) {
    play.stage.leave(play.moved.actor);
    play.world.run(LINGER_MS);
  } else play.expectAllPlay();
  expect([...new Set(play.harms)].join("; ")).toBe("");
}

test("every table has a hop", () => {
  expect(new Set(HOPS.map(({ table }) => table))).toEqual(new Set(Object.keys(TABLES)));
});

describe.each(HOPS)("$name, $topology", (hop) => {
  const codec = TABLES[hop.table];
  test.each([...shapesOf(codec)].map(([kind, shapes], index) => [kind, shapes, index]))(
    "%s",
    (_kind, shapes, index) => {
      const forgeries = forgeriesOf(codec, shapes, createRandom(hashInts(SEED, index)), MIXES);
      const floods = hop.trusted || hop.once ? [] : floodsOf(codec, shapes);
      const all = [...floods, ...forgeries];
      if (!APART) check(hop, RULES[(SEED + index) % RULES.length], all);
      else for (const rules of RULES) for (const forgery of all) check(hop, rules, [forgery]);
    },
  );
});
