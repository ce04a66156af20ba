import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { authorityOf, DECIDERS, distance, HIT_JUDGES } from "@nearfield/rules";
import Papa from "papaparse";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { adminOf } from "./admin-client.ts";
import { launchBrowser, openPage, play } from "./browser.ts";
import { fieldOf } from "./field.ts";
import { joinAs } from "./player.ts";
import { nearfield, startWorldOn, type World } from "./world.ts";

const TREASURE = Array.from({ length: 54 }, (_, index) => ({ x: 2 + 2 * (index % 9), y: 2 * Math.floor(index / 9) }));
const FIELD = fieldOf(20, 12, { $: TREASURE });

async function start(...args: string[]): Promise<World> {
  const world = await startWorldOn(FIELD, "--rules", "treasure", ...args);
  onTestFinished(() => world.stop());
  return world;
}

function rowsOf(csv: string): Record<string, string>[] {
  return Papa.parse(csv, { header: true, skipEmptyLines: true }).data;
}

describe("a world on the network of a scenario", () => {
  let world: World;
  let admin: ReturnType<typeof adminOf>;

  beforeAll(async () => {
    const args = ["--rules", "treasure", "--network", "world", "--proxies", "2", "--bots", "5", "--seed", "9"];
    world = await startWorldOn(FIELD, ...args, "--log-level", "debug");
    admin = adminOf(world);
  });
  afterAll(() => world?.stop());

  test("names its proxies after the sites", async () => {
    expect(world.proxies.map(({ name }) => name)).toEqual(["Virginia", "California"]);
    expect((await admin.state()).proxies.map(({ serverRoundTripMs }) => serverRoundTripMs)).toEqual([0, 73.5]);
  });

  test.each([
    ["GET", "state"],
    ["GET", "census"],
    ["PUT", "mode"],
    ["PUT", "network"],
    ["GET", "matches/current.csv"],
  ])("refuses %s %s without the token", async (method, path) => {
    const body = method === "PUT" ? '{"mode":"client"}' : undefined;
    for (const headers of [{}, { Authorization: "Bearer " }, { Authorization: `Bearer ${admin.token.slice(1)}` }]) {
      expect((await fetch(`${world.url}/api/admin/${path}`, { method, headers, body })).status).toBe(401);
    }
    expect((await admin.state()).mode).toBe("hybrid");
  });

  test.each([
    ["mode", { mode: "anarchy" }, "mode"],
    ["mode", { mode: "server", cells: { arrow: "lease" } }, "cells.arrow"],
    ["mode", { mode: "server", cells: { score: "client" } }, "score"],
    ["mode", "{", "JSON"],
    ["network", { scenario: "scenarios/world.yaml" }, "one of"],
    ["network", { scenario: null, loss: 2 }, "loss"],
    ["network", { scenario: null, matrix: "delays.csv" }, "matrix"],
    ["matches/current.xls", undefined, "format"],
  ])("names what is wrong with %s %j, and changes nothing", async (path, body, cause) => {
    const response = await admin.request(path, body);
    expect([response.status, (await response.json()).error]).toEqual([400, expect.stringContaining(cause)]);
    expect((await admin.state()).match.spans).toHaveLength(1);
  });

  test("changes every cell under a player who keeps connection, avatar and score", async () => {
    const ada = await joinAs("Ada", world, 1);
    const { avatar } = ada.client.player;
    const cells = {
      movement: DECIDERS,
      contact: ["server", "client"],
      pickup: DECIDERS,
      arrow: HIT_JUDGES,
      sword: HIT_JUDGES,
      bolt: HIT_JUDGES,
      fastPath: [false, true],
      provisional: [false, true],
      predictWalls: [false, true],
    };
    const changes = Object.entries(cells).flatMap(([cell, values]) => values.map((value) => ({ [cell]: value })));
    // The bots want the same treasure, so it goes on until Ada has had some.
    for (let step = 0; step < changes.length || ada.scene().self.score === 0; step++) {
      const { items, self } = ada.scene();
      const [treasure] = items.toSorted((a, b) => distance(a, self.avatar) - distance(b, self.avatar));
      if (treasure) ada.walkTo(treasure.x, treasure.y);
      const mode = step % 2 === 0 ? "server" : "hybrid";
      const change = changes[step % changes.length];
      await admin.put("mode", { mode, cells: change });
      await expect.poll(() => ada.client.mode).toBe(mode);
      expect(ada.client.context.authority).toEqual({
        ...authorityOf({ weapons: [] }, mode),
        ...change,
      });
      await sleep(150);
    }

    const events = [];
    const unpaidPoints = (): number => {
      events.push(...ada.client.takeEvents());
      const taken = events.filter(({ type, outcome }) => type === "pickup" && outcome === "confirmed");
      return (
        taken.reduce((sum, { kind }) => sum + ada.client.context.game.rules.items[kind].points, 0) -
        ada.scene().self.score
      );
    };
    await expect.poll(unpaidPoints).toBe(0);
    expect(ada.client.player.avatar).toBe(avatar);
    expect(events.filter(({ type, outcome }) => type === "lost" || outcome === "revoked")).toEqual([]);
    expect(world.log().filter(({ name, msg }) => name === "bots" && msg === "disconnected")).toEqual([]);
    const { metrics } = (await admin.state()).match;
    expect(metrics).toMatchObject({ revokedPickups: 0 });
  });

  test("a change of network is felt by open connections, by /ping and in the metrics", async () => {
    await admin.put("mode", { mode: "server" });
    await admin.put("network", { scenario: null, lastMileMs: 100, extraServerMs: 300 });
    const span = async () => (await admin.state()).match.spans.at(-1);
    await expect.poll(async () => (await span()).metrics.turnsSeen).toBeGreaterThan(20);
    const { metrics } = await span();
    expect(metrics).toMatchObject({ turnDelayLimitMeanMs: 100 });
    expect(metrics.turnDelayMeanMs).toBeGreaterThan(390);

    const startMs = performance.now();
    await fetch(`${world.proxies[0].url}/ping`);
    expect(performance.now() - startMs).toBeGreaterThan(98);
  });

  test("the admin changes both in the page, plays at a site and downloads the match", async () => {
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await openPage(browser, `${world.url}/admin`);
    await page.getByText("needs the admin link").waitFor();
    await page.goto(admin.url);
    const press = (group: string, name: string) =>
      page.getByRole("group", { name: group, exact: true }).getByRole("button", { name }).click();

    await press("Mode", "client");
    await press("Pickup, flag", "server");
    await page.getByLabel("Scenario").selectOption("world");
    await page.getByRole("slider", { name: "Loss" }).fill("0.02");
    await expect.poll(admin.state).toMatchObject({
      authority: { ...authorityOf({ weapons: [] }, "client"), pickup: "server" },
      network: { scenario: "world", loss: 0.02 },
    });
    expect(page.url()).toBe(`${world.url}/admin`);

    await page.reload();
    const site = page.getByRole("link", { name: "California" });
    const [game] = await Promise.all([page.context().waitForEvent("page"), site.click()]);
    await play(game, "Admin");
    await page.getByText("1 person").waitFor();
    await game.close();

    const [download] = await Promise.all([page.waitForEvent("download"), press("Export this match", "CSV")]);
    expect(download.suggestedFilename()).toBe("nearfield-match-1.csv");
    const rows = rowsOf(await readFile(await download.path(), "utf8"));
    const [lastSpan, whole] = rows.filter(({ metric }) => metric === "turnsSeen").slice(-2);
    expect(lastSpan).toMatchObject({ mode: "client", "authority.pickup": "server", "network.loss": "0.02", seed: "9" });
    expect(Number(whole.value)).toBeGreaterThan(Number(lastSpan.value));

    await page.getByRole("button", { name: "Region map" }).press("ArrowRight");
    const region = () => page.getByRole("status").filter({ hasText: "Held by" }).innerText();
    await expect.poll(region).toMatch(/^Region 1, server 1: \d+ avatars?\. Held by Virginia, California\.$/);
    await page.getByRole("row", { name: /^California listed \d+ \/ 1000 2 \d+ ms \d+ ms 1 \/ 1/ }).waitFor();
    process.kill(world.proxies[1].pid, "SIGSTOP");
    onTestFinished(() => void process.kill(world.proxies[1].pid, "SIGCONT"));
    await page.getByRole("row", { name: /^California (silent|away) for/ }).waitFor();
    await page.getByText("down: California").waitFor();
  });

  test("keeps the token out of its log", () => {
    expect(admin.token).toMatch(/^[\w-]+\.[\w-]+\.[\w-]{86}$/);
    expect(world.stderr()).not.toContain(admin.token);
  });
});

test("a match that has ended stays exportable, with the changes made during it", async () => {
  const world = await start("--bots", "3", "--proxies", "1", "--match-seconds", "12", "--result-seconds", "1");
  const admin = adminOf(world);
  expect((await admin.request("matches/last.json")).status).toBe(404);
  await admin.put("mode", { mode: "server" });
  await expect.poll(async () => (await admin.state()).match.number).toBe(2);

  const match = await (await admin.request("matches/last.json")).json();
  expect(match).toMatchObject({
    version: expect.stringMatching(/^\d+\.\d+/),
    seed: 1,
    settings: { matchSeconds: 12, bots: 3 },
    match: 1,
    over: true,
    spans: [
      { cause: "start", mode: "hybrid" },
      { cause: "mode", mode: "server" },
    ],
  });
  expect(match.metrics.turnsSeen).toBeGreaterThan(0);
  expect(match.metrics.pickups).toBeGreaterThan(0);
  expect(match.spans[0].metrics.pickups + match.spans[1].metrics.pickups).toBe(match.metrics.pickups);
  expect((await admin.state()).match.spans).toMatchObject([{ cause: "start", mode: "server" }]);
});

test("a proxy that is started again is on the network of the moment", async () => {
  const world = await start("--proxies", "1");
  const admin = adminOf(world);
  await admin.put("network", { scenario: null, lastMileMs: 300 });
  process.kill(world.proxies[0].pid, "SIGKILL");
  const listed = async () => (await (await fetch(`${world.url}/world.json`)).json()).proxies;
  await expect.poll(listed).toHaveLength(0);
  await expect.poll(listed).toHaveLength(1);
  const [{ url }] = await listed();
  const startMs = performance.now();
  await fetch(`${url}/ping`);
  expect(performance.now() - startMs).toBeGreaterThan(298);
  expect((await admin.state()).match.metrics).toMatchObject({ botSeconds: 0, duplicatePickups: null });
});

test("an unknown --network exits with 2 and lists the shipped ones", async () => {
  const refused = nearfield("up", "--port", "0", "--network", "atlantis");
  expect(await refused.ended).toBe(2);
  expect(refused.stderr()).toMatch(/atlantis.*world/s);
});
