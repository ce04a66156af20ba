import { once } from "node:events";
import { createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { fetchListing } from "@nearfield/control";
import { expect, onTestFinished, test } from "vitest";
import { nearfield, playable, type Run, run, startWorld, type World, withDefaults } from "./world.ts";

async function start(...args: string[]): Promise<World> {
  const world = await startWorld(...args);
  onTestFinished(() => world.stop());
  return world;
}

function npm(...args: string[]): Run {
  const started = run("npm", args);
  onTestFinished(() => void started.child.kill());
  return started;
}

/** `ended` waits for every process that holds the command's output, so for the children too. */
async function expectAllGone(world: World): Promise<void> {
  await world.ended;
  for (const url of [world.url, ...world.proxies.map((proxy) => proxy.url)]) await expect(fetch(url)).rejects.toThrow();
}

async function takenPort(): Promise<string> {
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return String(server.address().port);
}

test("npm start prints a loopback URL when page and proxies are there, and Ctrl-C stops everything", async () => {
  const started = npm("start", "-s", "--", "--port", "0");
  const url = /http:\/\/127\.0\.0\.1:\d+/.exec((await started.firstLine) ?? "")?.[0] ?? started.stderr();
  const { spec, proxies } = await fetchListing(url);
  expect(spec.mapName).toBe("meadow");
  expect(proxies.map((proxy) => proxy.id)).toEqual([0, 1]);
  expect(await (await fetch(url)).text()).toContain("<script");

  // A terminal signals the whole process group.
  process.kill(-started.child.pid, "SIGINT");
  await expectAllGone({ ...started, url, proxies });
  expect(started.stderr()).toBe("");
});

test("through npm, --json prints one value and nothing else, and ending npm ends the world", async () => {
  const world = await playable(npm("run", "-s", "nearfield", "--", "up", "--json", "--port", "0", "--bots", "0"));
  world.child.kill("SIGTERM");
  await expectAllGone(world);
  expect(JSON.parse(world.stdout())).toMatchObject({ url: world.url });
});

test.each([
  ["SIGTERM", 0],
  ["SIGKILL", null],
] as const)("%s to the command alone takes its children too", async (signal, code) => {
  const world = await start("--bots", "2");
  world.child.kill(signal);
  await expectAllGone(world);
  expect(await world.ended).toBe(code);
});

test("a proxy that dies is started again and listed again", async () => {
  const world = await start();
  const listed = async () => (await fetchListing(world.url)).proxies;
  process.kill(world.proxies[1].pid, "SIGKILL");
  await expect.poll(listed).toHaveLength(1);
  await expect.poll(listed).toHaveLength(2);
  expect((await fetch(`${(await listed())[1].url}/ping`)).status).toBe(204);
});

test("--host decides where the proxies are too", async ({ skip }) => {
  const addresses = Object.values(networkInterfaces()).flat();
  skip(!addresses.some(({ address }) => address === "::1"), "this machine has no IPv6 loopback");
  const world = await start("--host", "::1", "--proxies", "1");
  const [proxy] = (await fetchListing(world.url)).proxies;
  expect(proxy.url).toMatch(/^http:\/\/\[::1\]:\d+$/);
  expect((await fetch(`${proxy.url}/ping`)).status).toBe(204);
});

test.each(["--port", "--proxy-port"])("a %s in use is named, and nothing is left running", async (flag) => {
  const port = await takenPort();
  const refused = nearfield("up", ...withDefaults({ "--port": "0" }, ["--proxies", "1", flag, port]));
  expect(await refused.ended).toBe(2);
  expect(refused.stderr()).toMatch(new RegExp(`^nearfield: Port ${port} .* already in use.*\n$`));
  expect(refused.stdout()).toBe("");
});

test.each([
  [["up", "--mode", "anarchy"], "server, client, hybrid"],
  [["up", "--port", "http"], "--port"],
  [["up", "--host", ""], "--host"],
  [["up", "--teams", "99"], "teams"],
  [["up", "--map", "atlantis"], "atlantis"],
  [["down"], "unknown command"],
])("%j exits with 2 and names the cause", async (args, cause) => {
  const refused = nearfield(...args);
  expect(await refused.ended).toBe(2);
  expect(refused.stderr()).toContain(cause);
  expect(refused.stdout()).toBe("");
});
