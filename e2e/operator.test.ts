/** `nearfield proxy` and `nearfield doctor` against `nearfield server`, each a process of its own. */
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { get } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fetchListing, SOCKET_PROTOCOL } from "@nearfield/control";
import { Keyring } from "@nearfield/server/keyring";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { examine } from "../apps/doctor/src/examine.ts";
import { writeCertificate } from "./certificate.ts";
import { endpointOf, joinAs, openSocket } from "./player.ts";
import { nearfield, type Run, run } from "./world.ts";

interface RunningProxy extends Run {
  readonly port: number;
  readonly udpPort: number;
  readonly adminUrl: string;
}

const NAMES = ["Near", "Guarded", "Astray"] as const;
type Name = (typeof NAMES)[number];

const folder = mkdtempSync(join(tmpdir(), "nearfield-"));
const state = ["--state", join(folder, "state")];
const [cert, key] = [join(folder, "cert.pem"), join(folder, "key.pem")];
const issued = {} as Record<Name, { id: number; token: string }>;
const started: Run[] = [];
let server: Run & { url: string };
let near: RunningProxy;
let guarded: RunningProxy;
let astray: RunningProxy;

async function withJson<Value>(command: Run): Promise<Run & Value> {
  started.push(command);
  const line = await command.firstLine;
  if (line === undefined) throw new Error(command.stderr());
  return { ...command, ...JSON.parse(line) };
}

function startServer(port: string): Promise<typeof server> {
  return withJson(nearfield("server", ...state, "--host", "127.0.0.1", "--port", port, "--admin-port", "0", "--json"));
}

function startProxy(name: Name, flags: string, ...more: string[]): Promise<RunningProxy> {
  const common = `proxy --world ${server.url} --host 127.0.0.1 --port 0 --admin-port 0 --log-level debug --json`;
  const command = [process.execPath, "apps/cli/src/main.ts", ...`${common} ${flags}`.split(" "), ...more];
  return withJson(run("env", [`NEARFIELD_PROXY_TOKEN=${issued[name].token}`, ...command]));
}

const readiness = async ({ adminUrl }: RunningProxy): Promise<string> => {
  const response = await fetch(`${adminUrl}/readyz`);
  return `${response.status} ${(await response.text()).trim()}`;
};
const metrics = async ({ adminUrl }: RunningProxy): Promise<string> => (await fetch(`${adminUrl}/metrics`)).text();
const listed = async (): Promise<string[]> => (await fetchListing(server.url)).proxies.map(({ name }) => name).sort();
const doctor = (proxy: Name, timeout = 20) => examine(server.url, { proxy, host: "127.0.0.1", timeout });

async function allReady(): Promise<void> {
  for (const proxy of [near, guarded, astray]) {
    await vi.waitFor(async () => expect(await readiness(proxy)).toBe("200 ready"), 30_000);
  }
}

/** 101 for a socket that opened, which stays open until the test ends. */
async function upgrade(forwardedFor: string): Promise<number | undefined> {
  const { ticket } = await endpointOf(server.url, issued.Guarded.id);
  const headers = { "X-Forwarded-For": forwardedFor };
  const socket = new WebSocket(`ws://127.0.0.1:${guarded.port}/ws`, [SOCKET_PROTOCOL, ticket], { headers });
  onTestFinished(() => socket.terminate());
  return new Promise((resolve) => {
    socket.on("open", () => resolve(101));
    socket.on("unexpected-response", (_request, response) => resolve(response.statusCode));
    socket.on("error", () => resolve(undefined));
  });
}

beforeAll(async () => {
  const keyring = await Keyring.open(state[1]);
  for (const name of NAMES) issued[name] = await keyring.issue(name);
  await writeCertificate(cert, key);
  server = await startServer("0");
  const guards = "--allow 192.0.2.0/24 --trust-forwarded 127.0.0.1 --connections-per-address 1 --max-players 2";
  [near, guarded, astray] = await Promise.all([
    startProxy("Near", "--drain-seconds 2 --cores 3"),
    startProxy("Guarded", guards),
    // Nothing listens at either address that this one gives.
    startProxy(
      "Astray",
      "--public-address 127.0.0.9 --public-url https://127.0.0.9:2",
      "--tls-cert",
      cert,
      "--tls-key",
      key,
    ),
  ]);
  await allReady();
});

afterAll(async () => {
  for (const { child } of started) child.kill("SIGKILL");
  await Promise.all(started.map(({ ended }) => ended));
  rmSync(folder, { recursive: true });
});

test("a bad setting exits with 2 and is named", async () => {
  const proxy = nearfield("proxy", "--world", server.url, "--max-players", "many");
  expect(await proxy.ended).toBe(2);
  expect(proxy.stderr()).toContain("--max-players: expected a whole number");
});

test("with only a URL and a token a proxy is listed, and the doctor gets in through the world both ways", async () => {
  expect(await listed()).toEqual([...NAMES].sort());
  const visit = nearfield("doctor", server.url, "--proxy", "Near", "--host", "127.0.0.1", "--timeout", "20", "--json");
  expect(await visit.ended, visit.stdout()).toBe(0);
  expect(JSON.parse(visit.stdout()).proxies[0].checks).toMatchObject([
    { route: "relay", transport: "webrtc", ok: true },
    { route: "relay", transport: "websocket", ok: true },
  ]);
  expect(await metrics(near)).toContain('nearfield_proxy_admissions_total{transport="webrtc"} 1\n');
  expect(await metrics(near)).toContain('nearfield_proxy_admissions_total{transport="relayed"} 1\n');
  await expect.poll(() => metrics(near)).toContain('nearfield_proxy_connections{transport="relayed"} 0\n');
  expect((await fetch(`${near.adminUrl}/healthz`)).status).toBe(200);
  expect((await fetch(`http://127.0.0.1:${near.port}/metrics`)).status).toBe(404);
});

test("the doctor can test the UDP port of every core", async () => {
  const report = await examine(server.url, { proxy: "Near", host: "127.0.0.1", timeout: 20, allPorts: true });
  expect(report.proxies[0].checks.slice(2)).toMatchObject([1, 2].map((core) => ({ core, ok: true })));
});

test("the doctor tells a wrong public URL from a wrong public address", async () => {
  const named = expect.stringContaining(`127.0.0.9:${astray.udpPort}`);
  // The wait is short because one check must run it out, so a busy machine may need another try.
  await expect
    .poll(async () => (await doctor("Astray", 1.5)).proxies[0].checks)
    .toMatchObject([
      { route: "direct", transport: "webrtc", problem: "http-unreachable" },
      { route: "direct", transport: "websocket", problem: "websocket-unreachable" },
      { route: "relay", transport: "webrtc", problem: "udp-unreachable", message: named },
      { route: "relay", transport: "websocket", ok: true },
    ]);
});

test("a proxy serves HTTPS from certificate files", async () => {
  const request = get(`https://127.0.0.1:${astray.port}/ping`, { ca: readFileSync(cert), agent: false });
  const [response] = await once(request, "response");
  expect(response.resume().statusCode).toBe(204);
});

test("ranges, the limit per address and the cap hold for the address that a trusted reverse proxy gives", async () => {
  expect(await upgrade("198.51.100.1")).toBe(403);
  expect(await upgrade("192.0.2.1, 198.51.100.1")).toBe(403);
  expect(await upgrade("192.0.2.1")).toBe(101);
  expect(await upgrade("192.0.2.1")).toBe(503);
  expect(await upgrade("192.0.2.2")).toBe(101);
  expect(await upgrade("192.0.2.3")).toBe(503);
  expect(await metrics(guarded)).toContain('nearfield_proxy_refusals_total{reason="address_connections"} 1\n');
  expect(await metrics(guarded)).toContain('nearfield_proxy_refusals_total{reason="full"} 1\n');
  expect((await doctor("Guarded")).proxies[0].checks[0]).toMatchObject({ route: "relay", problem: "not-allowed" });
});

test("by default a forwarded address is not believed, and the log says so once", async () => {
  const request = { method: "POST", body: '{"sdp":""}', headers: { "X-Forwarded-For": "192.0.2.1" } };
  for (const _ of [0, 1]) expect((await fetch(`http://127.0.0.1:${near.port}/rtc`, request)).status).toBe(401);
  await expect.poll(() => near.stderr().match(/"address":"via:127.0.0.1","reason":"bad_ticket"/g)).toHaveLength(2);
  expect(near.stderr().match(/give --trust-forwarded 127.0.0.1/g)).toHaveLength(1);
});

test("proxies come back by themselves when the world starts again", async () => {
  server.child.kill("SIGKILL");
  await server.ended;
  await expect.poll(() => readiness(near)).toBe("503 waiting for the world");
  expect(await doctor("Near")).toMatchObject({ ok: false, problem: "world-unreachable" });
  server = await startServer(new URL(server.url).port);
  await allReady();
  expect(await doctor("Near")).toMatchObject({ ok: true });
});

test("SIGTERM unlists a proxy, its player keeps the avatar at another, and it exits with 0", async () => {
  const order = [issued.Near.id, issued.Astray.id];
  const { client, session } = await joinAs("Ada", server, 0, {
    route: "relay",
    choose: (proxies) => order.flatMap((wanted) => proxies.filter(({ id }) => id === wanted)),
  });
  const avatar = client.player.self?.id;
  const endpoint = await endpointOf(server.url, issued.Near.id, `http://127.0.0.1:${near.port}`);
  expect(session.proxy).toBe(issued.Near.id);
  expect(avatar).toBeGreaterThan(0);
  // Each connection lengthens the drain by 100 ms, which gives time to look at it.
  for (let idle = 0; idle < 19; idle++) await openSocket(endpoint);

  near.child.kill("SIGTERM");
  await expect.poll(() => readiness(near), { interval: 10 }).toBe("503 draining");
  await expect.poll(listed).toEqual(["Astray", "Guarded"]);
  await expect.poll(() => client.playing && session.proxy).toBe(issued.Astray.id);
  expect(client.player.self?.id).toBe(avatar);
  expect(await near.ended).toBe(0);
});

test("a revoked proxy stops and says why", async () => {
  expect(await nearfield("token", "revoke", "Guarded", ...state).ended).toBe(0);
  expect(await guarded.ended).toBe(2);
  expect(guarded.stderr()).toContain("has revoked this proxy token");
  expect(await doctor("Guarded")).toMatchObject({ ok: false, problem: "not-listed" });
});

test("the log is JSON, and holds no token even at its most detailed", () => {
  const lines = near.stderr().trim().split("\n");
  expect(lines.map((line) => JSON.parse(line).msg)).toContain("joined the world");
  expect(near.stderr() + near.stdout()).not.toContain(issued.Near.token);
  expect(guarded.stderr()).not.toContain(issued.Guarded.token);
});
