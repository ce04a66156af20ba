/** An altered proxy on real sockets: from a region server's evidence to the owner's page, log and metrics. */

import type { RosterView } from "@nearfield/control/admin-view";
import { startProxy as startOwnProxy } from "@nearfield/proxy";
import { createLog } from "@nearfield/runtime";
import { Keyring } from "@nearfield/server/keyring";
import { expect, onTestFinished, test } from "vitest";
import { startRedis } from "../apps/bench/src/failover/redis-server.ts";
import { alter } from "../libs/lab/src/workloads/rogues/altered-proxy.ts";
import { TRICKS } from "../libs/lab/src/workloads/rogues/tricks.ts";
import { launchBrowser, openPage } from "./browser.ts";
import { newFolder, startServer } from "./hosted-world.ts";
import { joinAs } from "./player.ts";

const NAME = "<b>Rogue</b>";

type Server = Awaited<ReturnType<typeof startServer>>;

async function worldWithRogue(count: number, ...flags: string[]) {
  const state = newFolder();
  const keyring = await Keyring.open(state);
  await keyring.issue("Honest");
  const { id, token } = await keyring.issue(NAME);
  const servers: Server[] = [];
  while (servers.length < count) servers.push(await startServer(state, ...flags));
  const proxy = await startOwnProxy({
    ...{ worldUrl: servers[0].url, token, maxClients: 4, log: createLog("rogue", "silent") },
    ...{ host: "127.0.0.1", port: 0, udpPort: 0 },
  });
  onTestFinished(() => proxy.close());
  const adminToken = await keyring.adminToken();
  const blames = async ({ url }: Server) => {
    const response = await fetch(`${url}/api/admin/roster`, { headers: { Authorization: `Bearer ${adminToken}` } });
    return response.ok ? ((await response.json()) as RosterView).proxies.map(({ blame }) => blame) : undefined;
  };
  const { client, session } = await joinAs("Ada", servers[0], id);
  expect(await blames(servers[0])).toEqual([null, null]);

  const { context } = proxy.membership.core;
  alter(context, TRICKS.teleports(context), () => true);
  let heading = 0;
  const turning = setInterval(() => session.act((nowMs) => client.steer(heading++, nowMs)), 60);
  onTestFinished(() => clearInterval(turning));
  await expect.poll(() => blames(servers[0])).toMatchObject([null, { offence: "position" }]);
  clearInterval(turning);
  return { servers, keyring, adminToken, blames };
}

async function expectBlameAt(server: Server): Promise<void> {
  const metrics = async (): Promise<string> => (await fetch(`${server.adminPortUrl}/metrics`)).text();
  await expect.poll(metrics).toContain(`nearfield_world_proxy_blamed{proxy="${NAME}"} 1\n`);
  expect(await metrics()).toContain('nearfield_world_proxy_blamed{proxy="Honest"} 0\n');
  await expect
    .poll(() => server.log().filter(({ msg }) => `${msg}`.startsWith("proxy blamed")))
    .toMatchObject([{ proxyName: NAME, offence: "position", evidence: expect.stringContaining("can walk") }]);
}

test("the page names a blamed proxy, with the evidence and its loss, and not the next holder of its id", async () => {
  const [{ servers, keyring, adminToken, blames }, browser] = await Promise.all([worldWithRogue(1), launchBrowser()]);
  onTestFinished(() => browser.close());
  const [server] = servers;
  await expectBlameAt(server);
  const page = await openPage(browser, `${server.url}/admin#token=${adminToken}`);
  const notice = page.getByRole("article", { name: "Blamed proxy" });
  expect(await notice.innerText()).toMatch(
    /The proxy <b>Rogue<\/b> is blamed.*than anyone can walk.*decide hits and pickups.*for (29|30) min more/s,
  );
  expect(await page.getByRole("row", { name: NAME }).first().innerText()).toContain("blamed");

  await keyring.revoke(NAME);
  expect((await keyring.issue("Heir")).id).toBe(1);
  await expect.poll(() => server.log().map(({ msg }) => msg)).toContain("blame ended");
  await page.getByRole("button", { name: "Heir" }).waitFor();
  expect([await notice.count(), await blames(server)]).toEqual([0, [null, null]]);
});

test("in a cluster every server tells of the blame, and it outlasts the holder of the match room", async () => {
  const redis = await startRedis({ folder: newFolder() });
  onTestFinished(() => redis.kill());
  const { servers, blames } = await worldWithRogue(2, "--redis", redis.url, "--busy-limit", "100");
  const [holder, other] = servers;
  await expectBlameAt(holder);
  expect(await blames(other)).toMatchObject([null, { offence: "position" }]);
  holder.child.kill("SIGKILL");
  await expectBlameAt(other);
});
