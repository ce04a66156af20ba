import { readFileSync } from "node:fs";
import { createGame } from "@nearfield/games";
import { addressOf, clientToProxy, encode, Link, PROTOCOL_VERSION, proxyToClient } from "@nearfield/protocol";
import { distance } from "@nearfield/rules";
import { beforeAll, describe, expect, test } from "vitest";
import { Stage } from "../../src/stage.ts";

const mapText = readFileSync(new URL("../../../../maps/duel.map", import.meta.url), "utf8");
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * 64 bots fight on `duel`. The first few of team 0 have links of these rates, and are measured. So are spectators, who
 * all need the same, however the fight goes. One without a limit is never cut off.
 */
function crowd(playerRates, spectatorRates = []) {
  const ratesBytesPerS = [...playerRates, ...Array(64 - playerRates.length), ...spectatorRates];
  const links = new Map();
  const world = { cut: false };
  const conditions = (from, to) => {
    const link = links.get(from) ?? links.get(to);
    return { delayMs: 10, bytesPerS: link?.bytesPerS, cut: link?.bytesPerS < Number.POSITIVE_INFINITY && world.cut };
  };
  const stage = new Stage({
    game: createGame({ mapName: "duel", mapText, settings: {} }),
    proxies: 1,
    seed: 1,
    conditions,
  });
  const { network } = stage;
  const turnedMs = new Map();
  for (let index = 0; index < ratesBytesPerS.length; index++) {
    const link = { bytesPerS: ratesBytesPerS[index], bytes: 0, nearMs: [], farMs: [], events: [] };
    const onEvent = (event) => link.events.push(event);
    const { host } = stage.join(0, { join: { team: index < 32 ? 0 : 1, spectator: index >= 64 }, onEvent });
    const { player } = host.core.client;
    if (link.bytesPerS) links.set(host, link);
    host.core.client.probe = {
      sent: ({ seq }) => turnedMs.set(`${player.avatar}/${seq}`, network.nowMs),
      saw(avatar, record) {
        const sinceMs = link.bytesPerS && player.self && turnedMs.get(`${avatar}/${record.seq}`);
        const tiles = sinceMs && distance(player.self.track.newest, record);
        if (sinceMs && (tiles < 4 || tiles > 10)) link[tiles < 4 ? "nearMs" : "farMs"].push(network.nowMs - sinceMs);
      },
    };
  }
  network.onSend = ({ from, to, wireBytes }) => {
    const link = links.get(from) ?? links.get(to);
    if (link) link.bytes += wireBytes;
  };
  const measure = (run) => {
    for (const link of links.values()) Object.assign(link, { bytes: 0, nearMs: [], farMs: [] });
    run();
    return structuredClone([...links.values()]);
  };
  network.runFor(9000);
  return Object.assign(world, { stage, measure, run: (ms) => network.runFor(ms) });
}

describe("in a crowd", () => {
  let after;
  let later;
  beforeAll(() => {
    const world = crowd(Array(8).fill(3000), [10_000, 16_000, 32_000, Number.POSITIVE_INFINITY]);
    world.run(4000);
    world.cut = true;
    world.run(1000);
    world.cut = false;
    world.run(3000);
    after = world.measure(() => world.run(4000));
    later = world.measure(() => world.run(6000));
  });

  test("traffic is back to its need 3 s after an outage", () => {
    const need = after.at(-1).bytes;
    for (const { bytes } of after.slice(8, -1)) expect(bytes / need).toSatisfy((share) => share > 0.8 && share < 1.3);
  });

  test("a link of half the need is not overfilled, keeps its player, and brings near turns first", () => {
    const thin = after.slice(0, 8);
    const [nearMs, farMs, events] = ["nearMs", "farMs", "events"].map((name) =>
      [...thin, ...later.slice(0, 8)].flatMap((link) => link[name]),
    );
    expect(median(thin.map(({ bytes }) => bytes / 4))).toBeLessThan(1.5 * 3000);
    expect(events.filter(({ type }) => type === "lost")).toEqual([]);
    expect(median(nearMs)).toBeLessThan(300);
    expect(median(farMs)).toBeGreaterThan(1.5 * median(nearMs));
  });

  test("all of a team's chat arrives in order on 16 kB/s, and holds up no turn there or on half of that", () => {
    const world = crowd([16_000, 8000]);
    const rounds = [0, 1, 2, 3, 4];
    const [wide, narrow] = world.measure(() => {
      for (const round of rounds) {
        for (const { host } of world.stage.actors.slice(0, 32))
          host.act(({ client }, nowMs) => client.say(String(round).padEnd(160, "字"), nowMs));
        world.run(2100);
      }
      world.run(1500);
    });
    const lines = wide.events.filter(({ type }) => type === "chat").map(({ text }) => text);
    expect(lines).toEqual(rounds.flatMap((round) => Array(32).fill(String(round).padEnd(160, "字"))));
    expect(Math.max(median(wide.nearMs), median(narrow.nearMs))).toBeLessThan(120);
  });
});

test("a spectator who talks and never reads is sent little, and then dropped", () => {
  const { stage, run } = crowd([]);
  const { network, proxies } = stage;
  const link = new Link(proxyToClient, network.nowMs);
  const join = { key: "k".repeat(16), ticket: "", name: "", className: "mage", party: "", bot: false, spectator: true };
  link.sendEvent(encode(clientToProxy, { type: "version", version: PROTOCOL_VERSION }));
  link.sendEvent(encode(clientToProxy, { type: "join", join }));
  let receivedBytes = 0;
  const deaf = {
    connect() {},
    disconnect() {},
    receive(_from, bytes) {
      receivedBytes += bytes.length;
    },
    poll(nowMs) {
      const outputs = [];
      link.poll(nowMs, (bytes) => outputs.push({ kind: "send", to: proxies[0].address, bytes }));
      this.wakeAtMs = link.wakeAtMs;
      return outputs;
    },
  };
  const reasons = [];
  network.onClose = (_by, _peer, reason) => reasons.push(reason);
  network.connect(network.add(addressOf("client", 1000), deaf), proxies[0]);
  run(7500);
  expect(reasons).toEqual(["the client does not read"]);
  expect(receivedBytes).toBeGreaterThan(2000);
  expect(receivedBytes).toBeLessThan(25_000);
});
