import type { GroupSecret } from "@nearfield/control";
import { expect, test } from "vitest";
import { GroupKey } from "../src/group-key.ts";
import { Keyring } from "../src/keyring.ts";
import type { ProxyLine } from "../src/proxy-line.ts";

async function lineWith(keyring: Keyring, token: string) {
  const told: GroupSecret[] = [];
  const line = { card: await keyring.passOf(token), told, tellGroupSecret: (pass: GroupSecret) => told.push(pass) };
  return line as unknown as ProxyLine & { told: GroupSecret[] };
}

test("the key is shared once with each connection, and changes with a revocation and with the run", async () => {
  const keyring = await Keyring.throwaway();
  const [oslo, lima] = [(await keyring.issue("Oslo")).token, (await keyring.issue("Lima")).token];
  const [first, again, revoked] = await Promise.all([oslo, oslo, lima].map((token) => lineWith(keyring, token)));
  const group = new GroupKey(keyring);
  group.share([first, revoked]);
  group.share([again, revoked]);
  const { key } = first.told[0];
  expect([first, revoked, again].map(({ told }) => told)).toEqual([1, 2, 3].map((term) => [{ key, term }]));

  await keyring.revoke("Lima");
  group.share([again, revoked]);
  new GroupKey(keyring).share([again]);
  expect(revoked.told).toHaveLength(1);
  expect(new Set(again.told.map((pass) => pass.key)).size).toBe(3);
});
