import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { joinWorld } from "@nearfield/client";
import { ClientCore, type ClientEvent } from "@nearfield/client-core";
import { fetchListing } from "@nearfield/control";
import type { RosterView } from "@nearfield/control/admin-view";
import { createGame } from "@nearfield/games";
import { createLog } from "@nearfield/runtime";
import { Keyring } from "@nearfield/server/keyring";
import { expect, onTestFinished, test, vi } from "vitest";
import { launchBrowser, openPage, play } from "./browser.ts";
import { writeCertificate } from "./certificate.ts";
import { newFolder, reverseProxy, startProxy, startServer, token } from "./hosted-world.ts";
import { nearfield } from "./world.ts";

async function listedAt(url: string): Promise<string[]> {
  return (await fetchListing(url)).proxies.map(({ name }) => name);
}

/** A player behind the world's reverse proxy, by the relayed WebSocket. */
async function visit(worldUrl: string, name: string, address: string) {
  const game = createGame((await fetchListing(worldUrl)).spec);
  const client = new ClientCore(game, { key: randomUUID(), name, className: "warrior", team: 0 });
  const { url } = await reverseProxy(worldUrl, address);
  const session = joinWorld({ worldUrl: url, client, log: createLog(name, "error") });
  onTestFinished(session.stop);
  const events: ClientEvent[] = [];
  const heard = (): ClientEvent[] => {
    events.push(...client.takeEvents());
    return events;
  };
  return {
    ended: session.ended,
    say: (text: string) => session.act((nowMs) => client.say(text, nowMs)),
    /** The board comes from the match room, so all that was said before has been dealt with there. */
    async settle(): Promise<void> {
      session.act((nowMs) => client.ask("board", nowMs));
      await expect.poll(() => heard().map(({ type }) => type)).toContain("board");
    },
    chat: () => heard().flatMap((event) => (event.type === "chat" ? [event.text] : [])),
    fate: () => heard().find((event) => event.type === "refused")?.reason ?? (client.playing ? "playing" : "waiting"),
  };
}

test("behind a reverse proxy, tokens, bots, sanctions and bans work, and outlast a killed server", async () => {
  const state = newFolder();
  const settings = ["--trust-proxy", "loopback"];
  const first = await startServer(state, ...settings, "--bots", "4");
  const { url, adminPortUrl } = first;
  const [proxyToken, adminToken] = await Promise.all([token(state, "issue", "Oslo"), token(state, "admin")]);
  const admin = async (path: string, method = "GET", body?: object): Promise<RosterView> => {
    const headers = { Authorization: `Bearer ${adminToken}` };
    const response = await fetch(`${url}/api/admin/${path}`, { method, headers, body: JSON.stringify(body) });
    expect(response.status).toBe(200);
    return response.json();
  };
  const sanction = async (name: string, action: string): Promise<RosterView> => {
    const avatar = (await admin("roster")).players.find((player) => player.name === name)?.avatar;
    return admin("sanctions", "POST", { avatar, action });
  };

  const proxy = startProxy(url, proxyToken);
  await expect.poll(() => listedAt(url)).toEqual(["Oslo"]);
  await expect.poll(async () => (await fetch(`${adminPortUrl}/metrics`)).text()).toContain('players{kind="bot"} 4');
  for (const path of ["healthz", "readyz"]) expect((await fetch(`${adminPortUrl}/${path}`)).status).toBe(200);
  expect(await (await fetch(`${url}/metrics`)).text()).not.toContain("nearfield_world");
  expect((await fetch(`${url}/api/admin/sanctions`, { method: "POST" })).status).toBe(401);

  const avatars = async (): Promise<number[]> => (await admin("roster")).players.map(({ avatar }) => avatar);
  const [kickedBot] = await avatars();
  await admin("sanctions", "POST", { avatar: kickedBot, action: "kick" });
  await expect.poll(avatars).toHaveLength(4);
  expect(await avatars()).not.toContain(kickedBot);

  const [loud, calm] = [await visit(url, "Loud", "192.0.2.1"), await visit(url, "Calm", "192.0.2.2")];
  await expect.poll(() => [loud.fate(), calm.fate()]).toEqual(["playing", "playing"]);
  expect((await sanction("Loud", "mute")).players).toContainEqual(
    expect.objectContaining({ name: "Loud", source: "192.0.2.1", muted: true, strikes: [] }),
  );
  loud.say("unheard");
  await loud.settle();
  await sanction("Loud", "unmute");
  loud.say("heard");
  await expect.poll(calm.chat).toEqual(["heard"]);
  await sanction("Loud", "ban");
  await expect.poll(loud.fate).toBe("removed");
  expect(calm.fate()).toBe("playing");

  first.child.kill("SIGKILL");
  await first.ended;
  const second = await startServer(state, ...settings, "--port", new URL(url).port);
  await expect.poll(() => listedAt(url)).toEqual(["Oslo"]);
  expect(await (await visit(url, "Disguised", "192.0.2.1")).ended).toBe("banned");
  await admin(`bans/${(await admin("roster")).bans[0].id}`, "DELETE");
  await expect.poll((await visit(url, "Forgiven", "192.0.2.1")).fate).toBe("playing");

  await token(state, "revoke", "Oslo");
  expect(await proxy.ended).toBe(2);
  expect(await listedAt(url)).toEqual([]);
  expect(JSON.parse(await token(state, "list", "--json")).proxies).toEqual([
    { id: 0, name: "Oslo", issued: expect.any(String), revoked: expect.any(String) },
  ]);
  for (const secret of [proxyToken, adminToken]) expect(first.stderr() + second.stderr()).not.toContain(secret);
});

test("an https page plays on proxies with no certificate, returns after a restart, and can be kicked", async () => {
  const state = newFolder();
  const [cert, key] = [join(state, "cert.pem"), join(state, "key.pem")];
  await writeCertificate(cert, key);
  vi.stubEnv("NODE_EXTRA_CA_CERTS", cert);
  onTestFinished(() => void vi.unstubAllEnvs());
  const tls = ["--tls-cert", cert, "--tls-key", key];
  const [first, browser] = await Promise.all([startServer(state, ...tls), launchBrowser()]);
  onTestFinished(() => browser.close());
  const { url } = first;
  const keyring = await Keyring.open(state);
  for (const name of ["Far", "Near"]) startProxy(url, (await keyring.issue(name)).token);
  const page = await openPage(browser, "about:blank", {
    ignoreHTTPSErrors: true,
    viewport: { width: 640, height: 400 },
  });
  const origins = new Set<string>();
  page.on("request", (sent) => sent.url().startsWith("http") && origins.add(new URL(sent.url()).origin));
  await page.goto(url);
  await expect.poll(() => listedAt(first.adminPortUrl)).toEqual(["Far", "Near"]);

  await play(page, "<b>Ada</b>");
  await expect.poll(() => page.evaluate("nearfield.transport")).toBe("webrtc");
  expect(url).toMatch(/^https:/);
  expect([...origins]).toEqual([url]);

  // The page reloads itself for the new match, this time in a browser without WebRTC.
  await page.addInitScript("delete window.RTCPeerConnection; delete window.webkitRTCPeerConnection");
  await first.stop();
  expect(await first.ended).toBe(0);
  await startServer(state, ...tls, "--port", new URL(url).port);
  await page.waitForFunction("!window.RTCPeerConnection && window.nearfield?.scene()?.self", null, { timeout: 60_000 });
  expect(await page.evaluate("nearfield.transport")).toBe("websocket");

  const adminPage = await openPage(browser, `${url}/admin#token=${await keyring.adminToken()}`, {
    ignoreHTTPSErrors: true,
  });
  await adminPage.getByRole("table", { name: "Proxies" }).getByRole("row", { name: "Near listed" }).waitFor();
  await adminPage.getByRole("row", { name: "<b>Ada</b>" }).getByRole("button", { name: "Kick" }).click();
  await page.getByText("The world removed your avatar").waitFor();
});

test("half a certificate is bad input", async () => {
  const started = nearfield("server", "--state", newFolder(), "--tls-cert", "cert.pem");
  expect(await started.ended).toBe(2);
  expect(started.stderr()).toContain("--tls-key");
});
