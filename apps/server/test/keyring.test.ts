import { chmodSync, chownSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { MAX_PROXIES } from "@nearfield/control";
import { expect, onTestFinished, test } from "vitest";
import { BanList } from "../src/ban-list.ts";
import { mergeBans, mergeLedgers } from "../src/cluster/merge.ts";
import { Keyring } from "../src/keyring.ts";

function newFolder(): string {
  const parent = mkdtempSync(join(tmpdir(), "nearfield-"));
  onTestFinished(() => rmSync(parent, { recursive: true }));
  return join(parent, "state");
}

test("the files are private, carry a format, and hold no token", async () => {
  const folder = newFolder();
  const { token } = await (await Keyring.open(folder)).issue("Oslo");
  expect(statSync(folder).mode & 0o777).toBe(0o700);
  expect(readdirSync(folder).sort()).toEqual(["key.json", "tokens.json"]);
  for (const name of readdirSync(folder)) {
    const text = readFileSync(join(folder, name), "utf8");
    expect(statSync(join(folder, name)).mode & 0o777).toBe(0o600);
    expect(JSON.parse(text).format).toBe(1);
    expect(text).not.toContain(token);
  }
});

test("those who first open a folder together agree on one key, and lose no token", async () => {
  const folder = newFolder();
  const issued = await Promise.all(["A", "B", "C"].map(async (name) => (await Keyring.open(folder)).issue(name)));
  const keyring = await Keyring.open(folder);
  const passes = await Promise.all(issued.map(({ token }) => keyring.passOf(token)));
  expect(passes.map((pass) => pass?.id).sort()).toEqual([0, 1, 2]);
});

test("a token from a ledger without URLs can be vouched for, and the next of its name inherits nothing", async () => {
  const folder = newFolder();
  await Keyring.open(folder);
  const oslo = { id: 0, name: "Oslo", serial: "first", issued: "2026-01-01T00:00:00.000Z", revoked: null };
  writeFileSync(join(folder, "tokens.json"), JSON.stringify({ format: 1, adminSerial: "admin", proxies: [oslo] }));
  await (await Keyring.open(folder)).vouch("Oslo", "HTTPS://CDN.example:443/");
  const keyring = await Keyring.open(folder);
  expect([keyring.stands(oslo), keyring.vouchedUrlOf(oslo)]).toEqual([true, "https://cdn.example"]);
  await keyring.revoke("Oslo");
  expect(keyring.vouchedUrlOf(await keyring.passOf((await keyring.issue("Oslo")).token))).toBeUndefined();
});

test.each(["", "cdn.example", "ftp://cdn.example", "https://cdn.example/path", "https://a:secret@cdn.example"])(
  "%j is no URL to vouch for, and issues no token",
  async (url) => {
    const keyring = await Keyring.throwaway();
    await expect(keyring.issue("Oslo", url)).rejects.toThrow("A proxy's URL is");
    expect(keyring.proxies).toEqual([]);
  },
);

test("a revoked token stays revoked when its name and id are given out again", async () => {
  const folder = newFolder();
  const owner = await Keyring.open(folder);
  const old = await owner.issue("Oslo");
  await owner.revoke("Oslo");
  const fresh = await owner.issue("Oslo");
  const server = await Keyring.open(folder);
  expect(fresh.id).toBe(old.id);
  expect(server.stands(await server.passOf(old.token))).toBe(false);
  expect(server.stands(await server.passOf(fresh.token))).toBe(true);
});

test("renewing the admin token ends the old one in a running server", async () => {
  const folder = newFolder();
  const [server, owner] = [await Keyring.open(folder), await Keyring.open(folder)];
  const old = await owner.adminToken();
  expect(await server.admitsAdmin(old)).toBe(true);
  await owner.renewAdminToken();
  expect(await server.admitsAdmin(old)).toBe(false);
  expect(await server.admitsAdmin(await owner.adminToken())).toBe(true);
});

test.each(["{", '{"format":2}'])("a key file that holds %s is refused and left alone", async (text) => {
  const folder = newFolder();
  await Keyring.open(folder);
  writeFileSync(join(folder, "key.json"), text);
  await expect(Keyring.open(folder)).rejects.toThrow("key.json is damaged");
  expect(readFileSync(join(folder, "key.json"), "utf8")).toBe(text);
});

test.each([
  ["tokens.json", "key.json"],
  ["key.json", "tokens.json"],
])("a folder that has lost %s is refused, and opens again once it is back", async (lost, kept) => {
  const folder = newFolder();
  const { token } = await (await Keyring.open(folder)).issue("Oslo");
  const backup = readFileSync(join(folder, lost));
  rmSync(join(folder, lost));
  await expect(Keyring.open(folder)).rejects.toThrow(`${lost} is missing, though ${kept} is there`);
  expect(readdirSync(folder)).toEqual([kept]);
  writeFileSync(join(folder, lost), backup);
  expect(await (await Keyring.open(folder)).passOf(token)).toMatchObject({ name: "Oslo" });
});

/** Root may write anywhere, so it becomes another user meanwhile. */
async function whileReadOnly(folder: string, action: () => Promise<void>): Promise<void> {
  const [isRoot, nobody] = [process.geteuid() === 0, 65_534];
  const paths = [dirname(folder), folder, ...readdirSync(folder).map((name) => join(folder, name))];
  if (isRoot) for (const path of paths) chownSync(path, nobody, nobody);
  chmodSync(folder, 0o500);
  if (isRoot) process.seteuid(nobody);
  await action().finally(() => {
    if (isRoot) process.seteuid(0);
    chmodSync(folder, 0o700);
  });
}

test("a read-only folder serves and lists, follows other servers, and refuses only its own changes", async () => {
  const folder = newFolder();
  const owner = await Keyring.open(folder);
  const { token } = await owner.issue("Oslo");
  const [otherKeyring, otherBans] = [await Keyring.throwaway(), await BanList.open()];
  await otherKeyring.change(() => owner.ledger);
  await otherKeyring.revoke("Oslo");
  await otherBans.add("Loud", "192.0.2.1");

  await whileReadOnly(folder, async () => {
    const [keyring, bans] = [await Keyring.open(folder), await BanList.open(folder)];
    expect(keyring.stands(await keyring.passOf(token))).toBe(true);
    await expect(keyring.issue("Lima")).rejects.toThrow(/Cannot use .*tokens\.json: EACCES/);
    expect(keyring.proxies.map(({ name }) => name)).toEqual(["Oslo"]);

    await keyring.absorb(otherKeyring.ledger, mergeLedgers);
    await bans.absorb(otherBans.file, mergeBans);
    expect([keyring.stands(await keyring.passOf(token)), bans.has("192.0.2.1")]).toEqual([false, true]);
  });
});

test("bad names, a second token for a name, and too many proxies are refused", async () => {
  const keyring = await Keyring.throwaway();
  for (const name of ["", " a", "a\u001b[2J", "x".repeat(65)])
    await expect(keyring.issue(name)).rejects.toThrow("printable");
  for (let id = 0; id < MAX_PROXIES; id++) await keyring.issue(`Proxy ${id}`);
  await expect(keyring.issue("Proxy 0")).rejects.toThrow("already has a token");
  await expect(keyring.issue("One more")).rejects.toThrow("at most 32");
  await expect(keyring.revoke("Nobody")).rejects.toThrow("No proxy named");
});
