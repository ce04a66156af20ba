import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { BanList } from "../src/ban-list.ts";
import { shareState } from "../src/cluster/shared-state.ts";
import { Keyring } from "../src/keyring.ts";
import { publicLimits } from "../src/public-limits.ts";

/** As 0.2.0 wrote it, to its folder with a `format` and to Redis without. */
const STORED = {
  bans: [{ id: "5d0c", name: "Loud", source: "192.0.2.1", since: "2026-12-01T10:00:00.000Z" }],
  lifted: ["0a1b"],
};
const MINUTE_MS = 60_000;
const keyring = await Keyring.throwaway();

function wait(ms: number): void {
  vi.setSystemTime(Date.now() + ms);
}

function redisWith(bans: string) {
  const stored = new Map([[`${keyring.fingerprint}:bans`, bans]]);
  return {
    readShared: async (name: string) => stored.get(name) ?? "",
    writeShared: async (name: string, text: string) => void stored.set(name, text),
  };
}

afterEach(() => void vi.useRealTimers());

test("a stored ban stays for good, beside one that ends after a restart and is then dropped", async () => {
  const folder = mkdtempSync(join(tmpdir(), "nearfield-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "bans.json");
  writeFileSync(path, JSON.stringify({ format: 1, ...STORED }));
  await (await BanList.open(folder)).add("Rude", "192.0.2.2", 60);

  const bans = await BanList.open(folder);
  wait(59 * MINUTE_MS);
  expect(bans.has("192.0.2.2")).toBe(true);
  wait(MINUTE_MS);
  expect(bans.has("192.0.2.2")).toBe(false);
  wait(1e7 * MINUTE_MS);
  expect([bans.has("192.0.2.1"), bans.all]).toEqual([true, STORED.bans]);

  await bans.add("Worse", "192.0.2.3");
  const file = JSON.parse(readFileSync(path, "utf8"));
  expect(file.bans).toEqual([...STORED.bans, expect.objectContaining({ source: "192.0.2.3" })]);
  expect(file.lifted).toContain("0a1b");
});

test("servers share a stored ban as permanent, and a new one with its end", async () => {
  const redis = redisWith(JSON.stringify(STORED));
  const [here, there] = [await BanList.open(), await BanList.open()];
  await here.add("Rude", "192.0.2.2", 60);
  for (const bans of [here, there]) await shareState(redis, keyring, bans);
  expect(there.all).toHaveLength(2);
  expect(there.all).toEqual(here.all);
  wait(60 * MINUTE_MS);
  expect(there.all).toEqual(STORED.bans);
});

test("this machine and a trusted reverse proxy are forwarders", () => {
  const { isForwarder } = publicLimits({ host: "203.0.113.7", trustProxy: ["10.0.0.5"] });
  const forwarders = ["127.0.0.1", "::1", "::ffff:127.0.0.1", "0.0.0.0", "203.0.113.7", "10.0.0.5"];
  expect([...forwarders, "10.0.0.6", "192.0.2.1"].filter(isForwarder)).toEqual(forwarders);
});
