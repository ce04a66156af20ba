import { once } from "node:events";
import {
  decodeNotice,
  encodeNotice,
  encodeRelayed,
  fetchListing,
  NOTICE,
  NoticeToProxy,
  type NoticeToWorld,
  RELAYED,
} from "@nearfield/control";
import { describe, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { joinAsProxy, keyring, message, PATIENT, post, world } from "./running-world.ts";

describe("the relay", () => {
  const from = (address: string) => ({ "X-Forwarded-For": address });

  const ticketFor = (proxy: number): string => keyring.tickets.ticket("k".repeat(43), proxy, Date.now());

  async function relayedProxy() {
    const socket = await joinAsProxy("match-0", 0);
    const notices: NoticeToProxy[] = [];
    const relayed: Buffer[] = [];
    socket.on("message", (bytes: Buffer) => {
      const notice = bytes[1] === NOTICE && decodeNotice(NoticeToProxy, bytes.subarray(2));
      if (notice && notice.kind !== "roll" && notice.kind !== "load") notices.push(notice);
      if (bytes[1] === RELAYED) relayed.push(bytes.subarray(2));
    });
    const say = (notice: NoticeToWorld): void => socket.send(message(NOTICE, encodeNotice(notice)));
    return { socket, notices, relayed, say };
  }

  async function openPlayer(address: string, ticket = ticketFor(0)): Promise<WebSocket> {
    const player = new WebSocket(`${world.url}/relay/0/ws`, ["nearfield", ticket], { headers: from(address) });
    await once(player, "open");
    onTestFinished(() => player.terminate());
    return player;
  }

  test("an offer goes with the address that the reverse proxy saw, and its answer comes back", async () => {
    const { notices, say } = await relayedProxy();
    const ticket = ticketFor(0);
    const answer = post("/relay/0/rtc", JSON.stringify({ sdp: "offer", ticket }), from("192.0.2.9, 192.0.2.1"));
    await expect
      .poll(() => notices, PATIENT)
      .toEqual([{ kind: "offer", request: 1, address: "192.0.2.1", ticket, sdp: "offer" }]);
    say({ kind: "reply", request: 1, status: 200, sdp: "answer" });
    expect(await (await answer).json()).toEqual({ sdp: "answer" });
  });

  test("a proxy learns no address from a ping, or from a caller without a ticket for it", async () => {
    const { notices, say } = await relayedProxy();
    for (const ticket of ["forged", ticketFor(1)]) {
      await expect(openPlayer("192.0.2.5", ticket)).rejects.toThrow("401");
      expect((await post("/relay/0/rtc", JSON.stringify({ sdp: "offer", ticket }), from("192.0.2.5"))).status).toBe(
        401,
      );
    }
    const ping = fetch(`${world.url}/relay/0/ping`, { headers: from("192.0.2.5") });
    await expect.poll(() => notices, PATIENT).toEqual([{ kind: "ping", request: 1 }]);
    say({ kind: "reply", request: 1, status: 204 });
    expect((await ping).status).toBe(204);
  });

  test("the world tells a player which proxies would not allow it, without asking them", async () => {
    const { notices, say } = await relayedProxy();
    say({ kind: "allow", ranges: ["198.51.100.0/24"] });
    const listedTo = async (address: string) => {
      const answer = await post("/api/tickets", JSON.stringify({ secret: "s".repeat(16) }), {
        ...from(address),
        "Content-Type": "application/json",
      });
      return (await answer.json()).proxies.find(({ id }) => id === 0);
    };
    await expect.poll(() => listedTo("192.0.2.6"), PATIENT).toMatchObject({ barred: true });
    expect(await listedTo("198.51.100.6")).not.toHaveProperty("barred");
    expect((await fetch(`${world.url}/relay/0/ping`, { headers: from("192.0.2.6") })).status).toBe(403);
    expect(notices).toEqual([]);
  });

  test("datagrams pass both ways, and a proxy's end is the end of its requests and sockets", async () => {
    const { socket, notices, relayed } = await relayedProxy();
    const player = await openPlayer("192.0.2.2");
    player.send(Buffer.of(7));
    await expect.poll(() => relayed, PATIENT).toEqual([encodeRelayed(1, Buffer.of(7))]);
    socket.send(message(RELAYED, encodeRelayed(1, Buffer.of(8))));
    expect((await once(player, "message"))[0]).toEqual(Buffer.of(8));

    const ping = fetch(`${world.url}/relay/0/ping`);
    await expect.poll(() => notices.map(({ kind }) => kind), PATIENT).toEqual(["open", "ping"]);
    socket.terminate();
    await once(player, "close");
    expect((await ping).status).toBe(502);
  });

  test("a draining proxy leaves the list", async () => {
    const { say } = await relayedProxy();
    expect((await fetchListing(world.url)).proxies).toContainEqual(expect.objectContaining({ id: 0 }));
    say({ kind: "drain" });
    await expect.poll(async () => (await fetchListing(world.url)).proxies, PATIENT).toEqual([]);
  });

  test("one IPv6 /64 gets 32 sockets, and others are still served", async () => {
    await relayedProxy();
    await Promise.all(Array.from({ length: 32 }, (_, host) => openPlayer(`2001:db8::${host + 1}`)));
    await expect(openPlayer("2001:db8::ffff")).rejects.toThrow("429");
    expect((await openPlayer("2001:db8:0:1::1")).readyState).toBe(WebSocket.OPEN);
  });

  test("an unlimited address has no limit on sockets or requests", async () => {
    await relayedProxy();
    await Promise.all(Array.from({ length: 33 }, () => openPlayer("192.0.2.99")));
    const ask = async () => (await fetch(`${world.url}/relay/31/ping`, { headers: from("192.0.2.99") })).status;
    expect(new Set(await Promise.all(Array.from({ length: 201 }, ask)))).toEqual(new Set([404]));
  });

  test("one address gets 200 requests at a time", async () => {
    const ask = async (address: string) =>
      (await fetch(`${world.url}/relay/31/ping`, { headers: from(address) })).status;
    const statuses = await Promise.all(Array.from({ length: 201 }, () => ask("192.0.2.3")));
    expect(statuses.filter((status) => status !== 404)).toEqual([429]);
    expect(await ask("192.0.2.4")).toBe(404);
  });

  test.each([
    ["{", 400],
    ['{"sdp":1}', 400],
    [JSON.stringify({ sdp: "v".repeat(20_000) }), 413],
  ])("bad offer %# is refused", async (body, status) => {
    expect((await post("/relay/0/rtc", body, {})).status).toBe(status);
  });
});
