import { createGame } from "@nearfield/games";
import {
  addressOf,
  type ClientToProxy,
  clientToProxy,
  encode,
  indexOf,
  Link,
  proxyToClient,
  type Refusal,
} from "@nearfield/protocol";
import { createRandom } from "@nearfield/world";
import { expect, test } from "vitest";
import { ClientCore, Roamer } from "../src/index.ts";

const STEP_MS = 10;
const SECRET = "the player's own secret";
const STANDINGS = { round: 1, over: false, endTick: 9999, people: 0, bots: 0, scores: [], flags: [] };
const mapText = `format: 1\nrules: treasure\nmap\n${`${".".repeat(16)}\n`.repeat(16)}`;
const game = createGame({ mapName: "field", mapText, settings: {} });

/** A frozen proxy's connections open, as they do by the relay. A deaf one keeps its links and welcomes nobody. */
type Health = "well" | "frozen" | "killed" | "deaf" | "busy" | Refusal;

/** A spectator among proxies that speak only the link and a welcome. A call takes three round trips. */
function roam(health: Health[], roundTripMs = 40, lost: (down: boolean) => boolean = () => false) {
  const client = new ClientCore(game, { key: SECRET, name: "Ada", className: "mage", spectator: true });
  const calls = new Map<number, { link?: Link<ClientToProxy> }>();
  const seen = { dials: [] as number[], joins: [] as { proxy: number; key: string }[], turns: 0, parting: "" };
  let due: { atMs: number; action: () => void }[] = [];
  let nowMs = 0;
  let stirred = true;
  const after = (delayMs: number, action: () => void) => due.push({ atMs: nowMs + delayMs, action });
  const roamer = new Roamer(client, client, {
    random: () => 0.5,
    credentials: () => ({ key: "derived", ticket: `${++seen.turns}` }),
    onTrouble() {},
    onParting: (parting) => (seen.parting = parting),
  });
  roamer.prefer(health.map((_, proxy) => proxy));

  const serve = (proxy: number, link: Link<ClientToProxy>, bytes: Uint8Array) => {
    if (health[proxy] === "frozen") return;
    for (const message of link.receive(bytes, nowMs)) {
      if (message.type !== "join") continue;
      seen.joins.push({ proxy, key: message.join.key });
      if (health[proxy] === "well") {
        link.sendEvent(encode(proxyToClient, { type: "welcome", avatar: 0 }));
        link.sendEvent(encode(proxyToClient, { type: "standings", standings: STANDINGS }));
      } else if (health[proxy] !== "deaf") {
        link.sendEvent(encode(proxyToClient, { type: "refused", reason: health[proxy] }));
      }
    }
  };
  const step = () => {
    nowMs += STEP_MS;
    const ripe = due.filter(({ atMs }) => atMs <= nowMs);
    due = due.filter(({ atMs }) => atMs > nowMs);
    for (const { action } of ripe) action();
    for (const [to, call] of calls) {
      const arrive = (bytes: Uint8Array) => calls.get(to) === call && roamer.receive(to, bytes, nowMs);
      if (health[indexOf(to)] === "killed" && call.link) roamer.disconnect(to, nowMs);
      else if (health[indexOf(to)] !== "frozen") {
        call.link?.poll(nowMs, (bytes) => lost(true) || after(roundTripMs / 2, () => arrive(bytes)));
      }
      stirred ||= health[indexOf(to)] === "killed";
    }
    if (!stirred && ripe.length === 0 && nowMs < roamer.wakeAtMs) return;
    stirred = false;
    for (const output of roamer.poll(nowMs)) {
      const { to } = output;
      const link = calls.get(to)?.link;
      if (output.kind === "close") calls.delete(to);
      else if (output.kind === "send") {
        if (link && !lost(false)) after(roundTripMs / 2, () => serve(indexOf(to), link, output.bytes));
      } else {
        const call = {} as { link?: Link<ClientToProxy> };
        const busy = health[indexOf(to)] === "busy";
        const refused = busy || health[indexOf(to)] === "killed";
        calls.set(to, call);
        seen.dials.push(indexOf(to));
        after((refused ? 1 : 3) * roundTripMs, () => {
          if (calls.get(to) !== call) return;
          if (busy) roamer.handleBusy();
          if (refused) return roamer.disconnect(to, nowMs);
          call.link = new Link(clientToProxy, nowMs);
          roamer.connect(to, nowMs);
        });
      }
    }
    expect(roamer.wakeAtMs).toBeGreaterThanOrEqual(nowMs);
  };
  const run = (lengthMs: number, until = () => false) => {
    const startMs = nowMs;
    while (nowMs - startMs < lengthMs && !until()) step();
    return nowMs - startMs;
  };
  /** How long it takes to be playing there. */
  const reach = (proxy: number) => run(30_000, () => client.playing && roamer.proxy === proxy);
  const stall = (lengthMs: number) => {
    nowMs += lengthMs;
  };
  return { client, roamer, calls, seen, run, reach, stall };
}

test.each([
  ["frozen", 20],
  ["frozen", 100],
  ["frozen", 300],
  ["killed", 20],
  ["killed", 300],
] as const)("a %s proxy %d ms away is replaced within 2 s and four round trips", (fate, roundTripMs) => {
  for (let phaseMs = 0; phaseMs < 500; phaseMs += 50) {
    const health: Health[] = ["well", "well"];
    const { run, reach, calls } = roam(health, roundTripMs);
    run(3000 + phaseMs);
    health[0] = fate;
    expect(reach(1)).toBeLessThan(2000 + 4 * roundTripMs);
    expect(calls.size).toBe(1);
  }
});

test("a join shows the credentials, and never the secret", () => {
  const { reach, seen } = roam(["well"]);
  reach(0);
  expect(seen.joins).toEqual([{ proxy: 0, key: "derived" }]);
});

test("a standby is dropped, having been told nothing, when the silence ends", () => {
  const health: Health[] = ["well", "well"];
  const { run, seen, calls, roamer } = roam(health);
  run(2000);
  health[0] = "frozen";
  run(2000, () => seen.dials.length === 2);
  run(150);
  health[0] = "well";
  run(3000);
  expect(seen).toMatchObject({ dials: [0, 1], turns: 1, joins: [{ proxy: 0 }] });
  expect([roamer.proxy, calls.size]).toEqual([0, 1]);
});

test("ten idle minutes at 10% loss in bursts of three cause no move", () => {
  const random = createRandom(1);
  const bursting = [false, false];
  const lost = (down: boolean) => (bursting[+down] = random() < (bursting[+down] ? 2 / 3 : 1 / 27));
  const { run, seen } = roam(["well", "well"], 40, lost);
  run(600_000);
  expect(seen.joins).toHaveLength(1);
});

test("with no other proxy, two and a half silent seconds are sat out", () => {
  const health: Health[] = ["well"];
  const { run, seen, client } = roam(health);
  run(2200);
  health[0] = "frozen";
  run(2500);
  health[0] = "well";
  run(3000);
  expect([client.playing, seen.dials]).toEqual([true, [0]]);
});

test("a standby that never speaks is not moved to", () => {
  const health: Health[] = ["well", "frozen"];
  const { run, seen, roamer } = roam(health);
  run(2200);
  health[0] = "frozen";
  run(2500);
  expect([roamer.proxy, seen.dials, seen.turns]).toEqual([0, [0, 1], 1]);
});

test("two proxies that freeze together are both passed over", () => {
  const health: Health[] = ["well", "well", "well"];
  const { run, reach } = roam(health);
  run(2000);
  health.fill("frozen", 0, 2);
  expect(reach(2)).toBeLessThan(2160);
});

test("a standby that was down at a false alarm is dialled at the next", () => {
  const health: Health[] = ["well", "killed"];
  const { run, reach, seen } = roam(health);
  run(2000);
  health[0] = "frozen";
  run(1600);
  health.fill("well");
  run(2000);
  health[0] = "frozen";
  expect(reach(1)).toBeLessThan(2160);
  expect(seen.dials).toEqual([0, 1, 1]);
});

test("a program that was itself stalled dials nobody", () => {
  const { run, stall, seen } = roam(["well", "well"]);
  run(2000);
  stall(2500);
  run(2000);
  expect(seen.dials).toEqual([0]);
});

test.each(["full", "busy", "deaf", "killed", "frozen"] as const)(
  "a first choice that is %s gives way to the second",
  (fate) => {
    expect(roam([fate, "well"]).reach(1)).toBeLessThan(9000);
  },
);

test.each([
  ["full", "full"],
  ["stale", "unreachable"],
  ["killed", "unreachable"],
] as const)("while every proxy is %s it says so, calls seldom, and gets in afterwards", (fate, status) => {
  const health: Health[] = [fate, fate];
  const { run, reach, roamer, seen } = roam(health);
  run(20_000);
  expect(roamer.status).toBe(status);
  expect(seen.dials.length).toBeLessThan(36);
  health[1] = "well";
  expect(reach(1)).toBeLessThan(4000);
});

test("while every proxy is out of CPU it says so, calls ever more seldom, and gets in afterwards", () => {
  const health: Health[] = ["busy", "busy"];
  const { run, reach, roamer, seen } = roam(health);
  run(60_000);
  expect(roamer.status).toBe("busy");
  expect(seen.dials.length).toBeLessThan(22);
  health[1] = "well";
  expect(reach(1)).toBeLessThan(12_000);
});

test("a newcomer calls no proxy that the world says is busy, and calls at once when one has room", () => {
  const { run, roamer, seen } = roam(["well", "well"]);
  roamer.prefer([0, 1], [0, 1]);
  run(30_000);
  expect([roamer.status, seen.dials]).toEqual(["busy", []]);
  roamer.prefer([0, 1], [0]);
  expect(roamer.poll(30_000)).toEqual([{ kind: "open", to: addressOf("proxy", 1) }]);
});

test("a player fails over to a proxy that was too busy for it as a newcomer", () => {
  const health: Health[] = ["well", "well"];
  const { reach, roamer } = roam(health);
  roamer.prefer([0, 1], [0]);
  reach(1);
  health[1] = "frozen";
  expect(reach(0)).toBeLessThan(2160);
});

test.each(["removed", "replaced", "version"] as const)("after being refused as %s it dials no more", (reason) => {
  const { run, seen, calls } = roam([reason, "well"]);
  run(10_000);
  expect([seen.parting, seen.dials, calls.size]).toEqual([reason, [0], 0]);
});
