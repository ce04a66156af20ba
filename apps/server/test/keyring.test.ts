import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MAX_PROXIES } from "@nearfield/driver";
import { expect, onTestFinished, test } from "vitest";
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

test("bad names, a second token for a name, and too many proxies are refused", async () => {
  const keyring = await Keyring.throwaway();
  for (const name of ["", " a", "a\u001b[2J", "x".repeat(65)])
    await expect(keyring.issue(name)).rejects.toThrow("printable");
  for (let id = 0; id < MAX_PROXIES; id++) await keyring.issue(`Proxy ${id}`);
  await expect(keyring.issue("Proxy 0")).rejects.toThrow("already has a token");
  await expect(keyring.issue("One more")).rejects.toThrow("at most 32");
  await expect(keyring.revoke("Nobody")).rejects.toThrow("No proxy named");
});
