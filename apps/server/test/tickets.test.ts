import { generateKeyPairSync } from "node:crypto";
import { EventEmitter } from "node:events";
import { fetchSanctions, fetchTickets, TICKETS_PATH, type Tickets, TURN_MARK, ticketCheck } from "@nearfield/control";
import { createGame } from "@nearfield/games";
import { MatchCore } from "@nearfield/match-core";
import { addressOf, decodeAll, encode, fromMatch, type ToMatch, toMatch } from "@nearfield/protocol";
import { createLog, listen } from "@nearfield/runtime";
import express from "express";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { BanList } from "../src/ban-list.ts";
import { Keyring } from "../src/keyring.ts";
import { Moderation } from "../src/moderation.ts";
import { publicLimits } from "../src/public-limits.ts";
import { keyOf, TICKET_LIFE_S, TicketIssuer } from "../src/ticket-issuer.ts";
import { ticketRouter } from "../src/ticket-router.ts";

const SECRET = "a secret of enough length";
const KEY = keyOf(SECRET);
const RUN = "run";
const HOUR_MS = 3_600_000;
const keyring = await Keyring.throwaway();
const issuer = keyring.tickets;

async function openRouter(joinCode?: string, lastTurn?: number) {
  const bans = await BanList.open();
  const router = ticketRouter({
    ...{ keyring, bans, joinCode },
    addressOf: (request) => request.headers.from,
    isUnlimited: (address) => address === "192.0.2.99",
    lastTurnOf: () => lastTurn,
    isMuted: (key) => key === KEY,
    world: () => RUN,
    proxies: () => [0, 1].map((id) => ({ id, name: `Proxy ${id}` })),
  });
  const { server, port } = await listen("127.0.0.1", 0);
  server.on("request", express().use(router));
  onTestFinished(() => server.close().closeAllConnections());
  const ask = (body: object, from = "192.0.2.1") =>
    fetch(`http://127.0.0.1:${port}${TICKETS_PATH}`, {
      method: "POST",
      headers: { "Content-Type": "application/json", from },
      body: JSON.stringify({ secret: SECRET, ...body }),
    });
  return {
    bans,
    ask,
    url: `http://127.0.0.1:${port}`,
    status: async (body: object, from?: string) => (await ask(body, from)).status,
  };
}

describe("the ticket route", () => {
  test("gives a ticket that opens one proxy of this world, for fifteen minutes, and holds no secret", async () => {
    const text = await (await (await openRouter()).ask({})).text();
    const { key, proxies }: Tickets = JSON.parse(text);
    const { ticket } = proxies[1];
    expect(key).toBe(KEY);
    expect(text).not.toContain(SECRET);
    expect(ticketCheck(issuer.publicKey, 1)(ticket)).toBe(true);
    expect(ticketCheck(issuer.publicKey, 0)(ticket)).toBe(false);
    expect(ticketCheck((await Keyring.throwaway()).tickets.publicKey, 1)(ticket)).toBe(false);
    vi.setSystemTime(Date.now() + TICKET_LIFE_S * 1000);
    onTestFinished(() => void vi.useRealTimers());
    expect(ticketCheck(issuer.publicKey, 1)(ticket)).toBe(false);
  });

  test("a proxy that asks with a player's key gets tickets for another player", async () => {
    expect((await (await (await openRouter()).ask({ secret: KEY })).json()).key).not.toBe(KEY);
  });

  test("refuses a short secret, and a banned address with its whole /64", async () => {
    const { bans, status } = await openRouter();
    await bans.add("Loud", "2001:db8::/64");
    expect(await status({ secret: "short" })).toBe(400);
    expect(await status({}, "2001:db8::7")).toBe(403);
    expect(await status({}, "2001:db8:0:1::7")).toBe(200);
  });

  test("takes ten wrong codes from an address, unlimited or not, and then not even the right one", async () => {
    const { status } = await openRouter("open sesame");
    for (let time = 0; time < 12; time++) {
      expect([await status({}), await status({ code: "open sesame" })]).toEqual([401, 200]);
    }
    const guesses = await Promise.all(Array.from({ length: 15 }, (_, n) => status({ code: `${n}` }, "192.0.2.99")));
    expect(guesses.sort()).toEqual([...Array(10).fill(401), ...Array(5).fill(429)]);
    expect(await status({ code: "open sesame" }, "192.0.2.99")).toBe(429);
    expect(await status({ code: "open sesame" })).toBe(200);
  });
});

test("turns keep rising when the next server's clock is behind", () => {
  const jwk = generateKeyPairSync("ed25519").privateKey.export({ format: "jwk" });
  const held = new TicketIssuer(jwk).turns(RUN, KEY, 2 * HOUR_MS);
  const next = new TicketIssuer(jwk).turns(RUN, KEY, HOUR_MS, { after: held.at(-1) });
  expect(Number.parseInt(next[0], 10)).toBe(Number.parseInt(held.at(-1), 10) + 1);
});

describe("a reloaded page, which holds no turn, gets later ones", () => {
  const turnsFrom = async ({ ask }): Promise<number[]> =>
    (await (await ask({})).json()).turns.map((turn: string) => Number.parseInt(turn, 10));

  test("after the clock has stepped back", async () => {
    const router = await openRouter();
    const before = await turnsFrom(router);
    vi.setSystemTime(Date.now() - 60_000);
    onTestFinished(() => void vi.useRealTimers());
    expect((await turnsFrom(router))[0]).toBeGreaterThan(before.at(-1));
  });

  test("than it got from a server whose clock was ahead", async () => {
    const ahead = (await Keyring.throwaway()).tickets
      .turns(RUN, KEY, Date.now() + HOUR_MS)
      .map((turn) => Number.parseInt(turn, 10));
    expect((await turnsFrom(await openRouter(undefined, ahead[0])))[0]).toBeGreaterThan(ahead.at(-1));
  });
});

test("the route's own refusals are final", async () => {
  const { bans, url } = await openRouter("open sesame");
  await expect(fetchTickets(url, { secret: SECRET })).rejects.toMatchObject({ reason: "code" });
  await bans.add("Loud", "bots");
  await expect(fetchTickets(url, { secret: SECRET })).rejects.toMatchObject({ reason: "banned" });
});

test("a player hears of its own mute and its address's ban, and of nobody's by a key alone", async () => {
  const { bans, url } = await openRouter();
  expect(await fetchSanctions(url, SECRET)).toEqual({ banned: false, muted: true });
  await bans.add("Loud", "bots");
  expect(await fetchSanctions(url, KEY)).toEqual({ banned: true, muted: false });
  await expect(fetchSanctions(url, "short")).rejects.toMatchObject({ cause: 400 });
});

test("what a join shows counts for nothing once any character of it is changed", () => {
  const address = "via:2001:1db8:1111:2222:3333:4444:5555:6666";
  const shown = issuer.ticket(KEY, 3, HOUR_MS) + TURN_MARK + issuer.turns(RUN, KEY, HOUR_MS, { address })[0];
  expect(issuer.turnOf(RUN, shown, KEY, 3)).toEqual({ number: expect.any(Number), address });
  const altered = fc
    .tuple(fc.nat(shown.length - 1), fc.oneof(fc.stringMatching(/^[\w.~-]{0,2}$/), fc.string({ unit: "binary" })))
    .map(([place, other]) => [...shown].with(place, other).join(""));
  const refused = (text: string) => text === shown || issuer.turnOf(RUN, text, KEY, 3) === undefined;
  fc.assert(fc.property(fc.oneof(altered, fc.string()), refused), { seed: 1, numRuns: 1000 });
});

describe("the match room", () => {
  const mapText = `format: 1\nrules: treasure\nmap\n${`${".".repeat(16)}\n`.repeat(16)}`;
  const game = createGame({ mapName: "field", mapText, settings: {} });
  const issuedMs = Date.now() - 5 * HOUR_MS;
  const tickets = [0, 1].map((proxy) => issuer.ticket(KEY, proxy, issuedMs));
  const turns = issuer.turns(RUN, KEY, issuedMs);

  /** With `entries` it starts from what an earlier room stored there, and stores there itself. */
  async function openRoom(entries = new Map<string, Uint8Array>(), world = RUN) {
    const core = new MatchCore(game, { saved: { entries: new Map(entries), ageMs: 0 } });
    const room = { lineTo: () => undefined, act: (action: () => void) => action() };
    const [bans, log] = [await BanList.open(), createLog("test", "silent")];
    const moderation = new Moderation({ core, room, world, keyring, bans, log, isForwarder: () => false });
    let nowMs = 0;
    for (const proxy of [0, 1]) core.connect(addressOf("proxy", proxy), nowMs);
    const tell = (proxy: number, message: ToMatch, waitMs = 400) => {
      const from = addressOf("proxy", proxy);
      core.receive(from, encode(toMatch, message), nowMs);
      const heard = [];
      for (let poll = 0; poll < waitMs / 100; poll++) {
        nowMs += 100;
        for (const output of core.poll(nowMs)) {
          if (output.kind === "send" && output.to === from) heard.push(...decodeAll(fromMatch, output.bytes));
          if (output.kind !== "store") continue;
          for (const [name, value] of output.changes) value ? entries.set(name, value) : entries.delete(name);
          core.stored();
        }
      }
      const answer = heard.findLast(({ type }) => type === "admitted" || type === "refused");
      return answer?.reason ?? answer?.type;
    };
    const admit = (proxy: number, ticket: string, turn: string, key = KEY) => {
      const who = { name: "Ada", className: "mage", party: "", bot: false, spectator: false };
      return tell(proxy, { type: "admit", session: 0, join: { ...who, key, ticket: ticket + TURN_MARK + turn } });
    };
    return Object.assign(admit, { tell, moderation, bans });
  }

  test("admits a join only with a ticket and a turn for that key and that proxy", async () => {
    const admit = await openRoom();
    const other = keyOf("somebody else's secret");
    expect(admit(0, "", "")).toBe("removed");
    expect(admit(0, tickets[0], "")).toBe("removed");
    expect(admit(0, tickets[1], turns[0])).toBe("removed");
    expect(admit(0, tickets[0], turns[0], other)).toBe("removed");
    expect(admit(0, tickets[0], issuer.turns(RUN, other, issuedMs)[0])).toBe("removed");
    expect(admit(0, tickets[0], turns[0])).toBe("admitted");
  });

  test("restored hours later, takes a player from its present proxy again and not from its former one", async () => {
    const entries = new Map();
    const first = await openRoom(entries);
    expect([first(0, tickets[0], turns[0]), first(1, tickets[1], turns[1])]).toEqual(["admitted", "admitted"]);
    expect(first(0, tickets[0], turns[0])).toBe("stale");
    const second = await openRoom(entries);
    expect(second(0, tickets[0], turns[0])).toBe("stale");
    expect(second(1, tickets[1], turns[1])).toBe("admitted");
    expect(second(0, tickets[0], turns[2])).toBe("admitted");
  });

  test.each([true, false])("gives no proxy a new avatar for a player who has gone (for good: %s)", async (forGood) => {
    const entries = new Map();
    const first = await openRoom(entries);
    expect([first(0, tickets[0], turns[0]), first(1, tickets[1], turns[1])]).toEqual(["admitted", "admitted"]);
    first.tell(1, { type: "depart", session: 0, forGood }, 31_000);
    for (const admit of [first, await openRoom(entries)]) {
      expect([admit(0, tickets[0], turns[0]), admit(1, tickets[1], turns[1])]).toEqual(["stale", "stale"]);
    }
    expect(first(1, tickets[1], turns[2])).toBe("admitted");
  });

  test("bans the address that the world gave the turns to, which a proxy cannot change", async () => {
    const { turns }: Tickets = await (await (await openRouter()).ask({}, "192.0.2.1")).json();
    const admit = await openRoom();
    expect(admit(0, tickets[0], turns[0].replace("192.0.2.1", "192.0.2.7"))).toBe("removed");
    expect(admit(0, tickets[0], turns[0])).toBe("admitted");
    await admit.moderation.ban(admit.moderation.view().players[0].avatar, undefined);
    expect(admit.bans.all).toMatchObject([{ source: "192.0.2.1" }]);
    expect(admit(1, tickets[1], turns[1])).toBe("removed");
  });

  test("takes no turn from another run of the world", async () => {
    expect((await openRoom(new Map(), "the next run"))(0, tickets[0], turns[0])).toBe("removed");
  });
});

test("the public port keeps 256 connections from an address, and any number from a reverse proxy", () => {
  const server = new EventEmitter();
  publicLimits({ host: "0.0.0.0", trustProxy: ["192.0.2.8"], unlimited: ["192.0.2.9"] }).guard(server, () => false);
  const keptOf = (remoteAddress: string) =>
    Array.from({ length: 300 }, () => Object.assign(new EventEmitter(), { remoteAddress, destroy: vi.fn() })).filter(
      (socket) => server.emit("connection", socket) && socket.destroy.mock.calls.length === 0,
    );
  const kept = keptOf("::ffff:192.0.2.1");
  expect(kept).toHaveLength(256);
  kept[0].emit("close");
  expect(keptOf("192.0.2.1")).toHaveLength(1);
  for (const exempt of ["192.0.2.8", "::ffff:192.0.2.9", "127.0.0.1"]) expect(keptOf(exempt)).toHaveLength(300);
});
