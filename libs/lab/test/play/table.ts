import { createGame } from "@nearfield/games";
import { indexOf, roleOf } from "@nearfield/protocol";
import { expect } from "vitest";
import { Stage } from "../../src/stage.ts";

/** An open field of 96×32 tiles. Two servers meet at x = 48. `marks` are `[character, x, y]`. */
export function field(marks, width = 96) {
  const rows = Array.from({ length: 32 }, () => Array(width).fill("."));
  for (const [mark, x, y] of marks) rows[y][x] = mark;
  return `format: 1\nmap\n${rows.map((row) => row.join("")).join("\n")}`;
}

export const BATTLE = field([
  ["1", 36, 16],
  ["2", 60, 16],
  ["F", 48, 6],
  ["P", 36, 26],
]);

/** A world whose players do only what a test tells them. Delays are one way. */
export function table(mapText, settings = {}, { serverMs = [60, 60], peerMs = 10, policy, durable } = {}) {
  const game = createGame({ mapName: "field", mapText, settings });
  const decided = [];
  const cuts = new Set();
  const lastMiles = new Map();
  const conditions = (from, to) => {
    const roles = [from, to].map(({ address }) => roleOf(address));
    const cut = [...cuts].some((hosts) => hosts.every((host) => host === from || host === to));
    if (roles.includes("client")) return { delayMs: 5, cut, ...lastMiles.get(from), ...lastMiles.get(to) };
    if (!roles.includes("proxy")) return { delayMs: 0.5, cut };
    const proxy = indexOf((roles[0] === "proxy" ? from : to).address);
    return { delayMs: roles[0] === roles[1] ? peerMs : serverMs[proxy], cut };
  };
  const onServerEvent = (server, event) => decided.push({ ...event, server });
  const stage = new Stage({ game, proxies: serverMs.length, seed: 1, policy, durable, conditions, onServerEvent });
  const closes = [];
  stage.network.onClose = (_by, peer, reason) => closes.push(`${roleOf(peer)}: ${reason}`);
  const run = (ms) => stage.network.runFor(ms);
  run(1500);

  const join = (proxy, request = {}) => {
    const events = [];
    const actor = stage.join(proxy, {
      behaviour: () => () => 1e9,
      join: { bot: false, ...request },
      onEvent: (event) => events.push({ ...event, atMs: stage.network.nowMs }),
    });
    const { client } = actor.host.core;
    do run(2500);
    while (!client.playing && !actor.host.core.lost);
    const player = {
      actor,
      client,
      id: client.player.avatar,
      scene: () => client.scene(actor.host.nowMs),
      me: () => player.scene().self.avatar,
      sees: (other) => player.scene().avatars.find(({ id }) => id === other.id),
      events: (type) => events.filter((event) => event.type === type),
      do: (control, ...args) => actor.host.act((_bot, nowMs) => client[control](...args, nowMs)),
      /** Walks there, and waits until everyone has heard of it. */
      go(x, y) {
        player.do("walkTo", x, y);
        while (player.scene().self.route.length > 0) run(200);
        run(600);
      },
    };
    return player;
  };

  return {
    stage,
    run,
    join,
    closes,
    decided: (type) => decided.filter((event) => event.type === type),
    truth: ({ id }) => stage.servers.flatMap(({ core }) => [...core.avatars]).find((body) => body.id === id),
    setMode: (mode, cells) => stage.match.act((match) => match.setMode(mode, cells)),
    /** Gives one player's link to its proxy these conditions, both ways. */
    setLastMile: ({ actor }, link) => lastMiles.set(actor.host, link),
    /** Cuts every link that has all of `hosts` among its ends, and returns how to mend them. */
    cut(...hosts) {
      cuts.add(hosts);
      return () => cuts.delete(hosts);
    },
    /** How long a turn of `mover` takes to reach `viewer`. */
    turnDelayMs(mover, viewer, angle) {
      const startMs = stage.network.nowMs;
      let delayMs;
      viewer.client.probe = {
        sent() {},
        saw(avatar) {
          if (avatar === mover.id) delayMs ??= stage.network.nowMs - startMs;
        },
      };
      mover.do("steer", angle);
      run(500);
      mover.do("steer", undefined);
      run(500);
      return delayMs;
    },
  };
}

export function expectAt(actual, { x, y }) {
  expect(Math.hypot(actual.x - x, actual.y - y)).toBeLessThan(0.02);
}
