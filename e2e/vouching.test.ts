/** A proxy whose URL is another machine's, as behind a load balancer. All of them are addresses on loopback. */
import { fetchListing } from "@nearfield/control";
import { expect, test } from "vitest";
import { examine } from "../apps/doctor/src/examine.ts";
import { newFolder, reverseProxy, startProxy, startServer, token } from "./hosted-world.ts";

test("a URL that leads elsewhere is withheld, with the cause and the remedy, until the owner vouches", async () => {
  const state = newFolder();
  const [server, proxyToken] = await Promise.all([
    startServer(state, "--trust-proxy", "loopback"),
    token(state, "issue", "Oslo"),
  ]);
  const balancer = await reverseProxy("", "192.0.2.1");
  const outgoing = await reverseProxy(server.url, "192.0.2.7");
  const proxy = startProxy(outgoing.url, proxyToken, "--public-url", balancer.url, "--json");
  balancer.lead(`http://127.0.0.1:${JSON.parse((await proxy.firstLine) ?? "").port}`);
  const listed = async () => (await fetchListing(server.url)).proxies.map(({ url }) => url ?? "relay only");
  const doctor = () => examine(server.url, { host: "127.0.0.1", timeout: 20 });

  const explanation =
    /does not lead to the address that the proxy calls the world from.*nearfield token vouch NAME URL/;
  await expect.poll(proxy.stderr).toMatch(explanation);
  await expect.poll(server.stderr).toMatch(explanation);
  expect(await listed()).toEqual(["relay only"]);
  const report = await doctor();
  expect(report).toMatchObject({ ok: false, problem: "url-withheld", message: expect.stringMatching(explanation) });
  expect(report.message).not.toContain("192.0.2.7");

  await token(state, "vouch", "Oslo", `${balancer.url}/`);
  await expect.poll(listed).toEqual([balancer.url]);
  await expect.poll(proxy.stderr).toContain("the world now lists publicUrl");
  expect(await doctor()).toMatchObject({
    ok: true,
    proxies: [{ checks: [{ route: "direct" }, { route: "direct" }, { route: "relay" }, { route: "relay" }] }],
  });

  await token(state, "vouch", "Oslo", "https://other.example");
  await expect.poll(listed).toEqual(["relay only"]);
  await expect.poll(proxy.stderr).toContain("has vouched for https://other.example instead");

  await token(state, "revoke", "Oslo");
  startProxy(outgoing.url, await token(state, "issue", "Lima", "--url", balancer.url), "--public-url", balancer.url);
  await expect.poll(listed).toEqual([balancer.url]);
  await token(state, "unvouch", "Lima");
  await expect.poll(listed).toEqual(["relay only"]);
});
