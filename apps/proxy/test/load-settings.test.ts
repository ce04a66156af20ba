import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "@nearfield/world";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { type LoadedSettings, loadSettings, type Sources } from "../src/load-settings.ts";

const TOKEN = "a.secret.token";
const BASE = "version: 1\nworld: https://world.example/\ntokenFile: token\n";
const folder = mkdtempSync(join(tmpdir(), "nearfield-"));
writeFileSync(join(folder, "token"), `\uFEFF${TOKEN}\r\n`);
afterAll(() => rmSync(folder, { recursive: true }));

function load(text: string | Buffer, sources: Partial<Sources> = {}): LoadedSettings {
  const file = join(folder, "proxy.yaml");
  writeFileSync(file, text);
  return loadSettings({ file, environment: {}, flags: {}, ...sources });
}

test("a flag beats the environment, which beats the file", () => {
  const { settings, token } = load(`${BASE}port: 1\nadminPort: 1\nmaxPlayers: 1\n`, {
    environment: { NEARFIELD_PROXY_PORT: "2", NEARFIELD_PROXY_ADMIN_PORT: "2", NEARFIELD_PROXY_MAX_PLAYERS: "" },
    flags: { port: "3" },
  });
  expect(settings).toMatchObject({ world: "https://world.example", port: 3, adminPort: 2, maxPlayers: 1 });
  expect(token).toBe(TOKEN);
});

test("a token in the environment replaces the file's, and stays out of the settings", () => {
  const { settings, token } = load(BASE, { environment: { NEARFIELD_PROXY_TOKEN: "another.token" } });
  expect(token).toBe("another.token");
  expect(JSON.stringify(settings)).not.toContain("another.token");
});

test("by default the admin port is on loopback and nobody may forward an address", () => {
  expect(load(BASE).settings).toMatchObject({ adminHost: "127.0.0.1" });
  expect(load(BASE).settings.trustForwarded).toBeUndefined();
});

test("multicast is off unless a group is given, and then crosses no router", () => {
  expect(load(BASE).settings.multicast).toBeUndefined();
  expect(load(`${BASE}multicast: 239.255.70.1:2571`).settings).toMatchObject({ multicastTtl: 1 });
});

test("a file saved on Windows, with quoted numbers and a list on one line, loads the same", () => {
  const plain = load(`${BASE}port: 80\nallow:\n  - 192.0.2.0/24\n  - ::1\n`);
  expect(plain.settings.allow).toEqual(["192.0.2.0/24", "::1"]);
  expect(load(`\uFEFF${BASE}port: "80" \nallow: 192.0.2.0/24, ::1`.replaceAll("\n", "\r\n"))).toEqual(plain);
});

test("a key with nothing but comments under it has its default, and merge keys are read", () => {
  const text = `${BASE}unlimited:\n  # - 192.0.2.0/24\npublicAddress: ~\n<<: { port: 80, tokenFile: other }\n`;
  expect(load(text)).toEqual(load(`${BASE}port: 80`));
});

test("a path that starts with ~ is in the home folder, wherever it is given", () => {
  vi.stubEnv("HOME", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(load(BASE.replace(": token", ": ~/token")).token).toBe(TOKEN);
  expect(load(BASE, { file: "~/proxy.yaml" }).token).toBe(TOKEN);
  expect(load(BASE, { environment: { NEARFIELD_PROXY_TOKEN_FILE: "~/token" } }).token).toBe(TOKEN);
});

test.each([
  [`${BASE}port: 70000`, /port in .*proxy.yaml: expected a whole number from 0 to 65535/],
  [`${BASE}maxplayers: 5`, /maxplayers in .*: no such setting/],
  [`${BASE}allow: [192.0.2.0/33]`, /allow in .*: expected addresses or ranges/],
  [`${BASE}allow:`, /allow in .*: it is empty/],
  [`${BASE}port: 1\nport: 2`, /line 5, column 1: .*given twice/],
  [`${BASE}publicAddress: ${TOKEN}`, /publicAddress in .*: expected an IP address/],
  [`${BASE}publicUrl: https://user:${TOKEN}@proxy.example`, /publicUrl in .*: expected a URL with nothing but/],
  ...["192.0.2.1:2571", "224.0.0.251:5353", "239.255.70.1", "239.255.70.1:0", "[ff02::1]:2571"].map((group) => [
    `${BASE}multicast: "${group}"`,
    /multicast in .*: expected an IPv4 multicast group and a port/,
  ]),
  [`${BASE}multicastInterface: 192.0.2.1`, /multicastInterface in .*: give the group too/],
  [`${BASE}token: ${TOKEN}`, /give only one/],
  [`${BASE}token: "${TOKEN}`, /line 4, column \d+: not valid YAML/],
  [`${BASE}port: *missing`, /not valid YAML/],
  [`${BASE}tlsCert: token`, /tlsCert in .*, tlsKey: give both or neither/],
  [`${BASE}tlsCert: token\ntlsKey: token\npublicUrl: https://proxy.example`, /tlsCert in .*: expected a PEM/],
  [BASE.replace(": token", `: ${TOKEN}`), /tokenFile in .*: there is no such file/],
  [BASE.replace("version: 1", "version: 2"), /version in .*: expected "version: 1"/],
  ["version: 1\nworld: https://world.example", /token: give the proxy's token/],
  [TOKEN, /version in/],
  [Buffer.from(`\uFEFF${BASE}`, "utf16le"), /save it as UTF-8/],
])("bad input %# is named, and the token is not repeated", (text, message) => {
  expect(() => load(text)).toThrow(InputError);
  expect(() => load(text)).toThrow(message);
  expect(() => load(text)).not.toThrow(TOKEN);
});

test("games are one file or several, from the settings' folder, and a flag's path may hold a comma", () => {
  const gamesOf = (text: string, sources = {}) => load(BASE + text, sources).settings.game;
  expect(gamesOf("game: tag.ts")).toEqual([join(folder, "tag.ts")]);
  expect(gamesOf("game: [tag.ts, /srv/it.ts]")).toEqual([join(folder, "tag.ts"), "/srv/it.ts"]);
  expect(gamesOf("", { environment: { NEARFIELD_PROXY_GAME: "a.ts:b.ts" } })).toEqual(["a.ts", "b.ts"]);
  expect(gamesOf("game: tag.ts", { flags: { game: ["a, b.ts"] } })).toEqual(["a, b.ts"]);
});
