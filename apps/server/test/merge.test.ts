import { expect, test } from "vitest";
import { BanList } from "../src/ban-list.ts";
import { mergeBans, mergeLedgers } from "../src/cluster/merge.ts";
import { Keyring } from "../src/keyring.ts";

async function twoKeyrings() {
  const [a, b] = [await Keyring.throwaway(), await Keyring.throwaway()];
  await a.issue("Home");
  await b.change(() => a.ledger);
  return [a, b];
}

test("a revocation and a renewal outlive what another server did meanwhile", async () => {
  const [a, b] = await twoKeyrings();
  await a.revoke("Home");
  await a.renewAdminToken();
  await b.issue("Away");
  const merged = mergeLedgers(b.ledger, a.ledger);
  expect(merged).toEqual(mergeLedgers(a.ledger, b.ledger));
  expect(merged.adminSerial).toBe(a.ledger.adminSerial);
  expect(merged.proxies.filter(({ revoked }) => !revoked).map(({ name }) => name)).toEqual(["Away"]);
});

test("the later word on a URL holds, also a withdrawal, and undoes no revocation", async () => {
  const [a, b] = await twoKeyrings();
  const merged = () => {
    expect(mergeLedgers(a.ledger, b.ledger)).toEqual(mergeLedgers(b.ledger, a.ledger));
    return mergeLedgers(a.ledger, b.ledger);
  };
  await a.vouch("Home", "https://cdn.example");
  expect(merged().proxies).toMatchObject([{ vouched: { url: "https://cdn.example" } }]);
  await b.change(merged);
  await b.vouch("Home", null);
  await a.revoke("Home");
  expect(merged().proxies).toMatchObject([{ vouched: { url: null }, revoked: expect.any(String) }]);
});

test("a folder that is new does not replace the admin token", async () => {
  const [{ ledger }] = await twoKeyrings();
  expect(mergeLedgers({ adminSerial: "z", proxies: [] }, ledger).adminSerial).toBe(ledger.adminSerial);
});

test("of two tokens with one id, only one stands", async () => {
  const [a, b] = await twoKeyrings();
  await a.issue("North");
  await b.issue("South");
  const merged = mergeLedgers(a.ledger, b.ledger);
  expect(merged).toEqual(mergeLedgers(b.ledger, merged));
  expect(merged.proxies.flatMap(({ id, revoked }) => (revoked ? [] : [id])).sort()).toEqual([0, 1]);
});

test("a lifted ban does not come back from a server that still has it", async () => {
  const [a, b] = [await BanList.open(), await BanList.open()];
  await a.add("Eve", "192.0.2.1");
  await b.change(() => a.file);
  await a.lift(a.all[0].id);
  await b.add("Mallory", "192.0.2.2");
  expect(mergeBans(a.file, b.file).bans.map(({ name }) => name)).toEqual(["Mallory"]);
  expect(mergeBans(b.file, a.file)).toEqual(mergeBans(a.file, b.file));
});
