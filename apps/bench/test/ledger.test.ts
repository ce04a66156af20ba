import { expect, test } from "vitest";
import { Ledger } from "../src/failover/ledger.ts";

const points = 10;
const treasure = (item: number, generation = 0) => ({ kind: "treasure", points, item, generation }) as const;
const scores = (pickups: Record<string, number>) =>
  new Map(Object.entries(pickups).map(([player, count]) => [player, count * points]));

function ledgerWithTwoPickups(): Ledger {
  const ledger = new Ledger();
  ledger.confirm("Ada", treasure(1));
  ledger.confirm("Ada", treasure(2));
  return ledger;
}

test("pickups that were paid once, and an item that came back and was taken again, count for nothing", () => {
  const ledger = ledgerWithTwoPickups();
  ledger.confirm("Bob", treasure(1, 1));
  expect(ledger.balances(scores({ Ada: 2, Bob: 1 }))).toBe(true);
  expect(ledger.audit(scores({ Ada: 2, Bob: 1 }))).toEqual({ checked: 3, lost: 0, doubled: 0, faults: [] });
});

test.each([
  ["one pickup is unpaid", { Ada: 1 }, { lost: 1, doubled: 0 }],
  ["the player is gone", {}, { lost: 2, doubled: 0 }],
  ["both are paid twice", { Ada: 4 }, { lost: 0, doubled: 2 }],
  ["another is paid for one", { Ada: 1, Bob: 1 }, { lost: 1, doubled: 1 }],
])("it counts when %s", (_name, paid, counts) => {
  const ledger = ledgerWithTwoPickups();
  expect(ledger.balances(scores(paid))).toBe(false);
  expect(ledger.audit(scores(paid))).toMatchObject({ checked: 2, ...counts });
});

test("a revoked pickup is lost once, and whoever takes it next doubles nothing", () => {
  const ledger = ledgerWithTwoPickups();
  ledger.revoke("Ada", treasure(1));
  ledger.confirm("Bob", treasure(1));
  expect(ledger.audit(scores({ Ada: 1, Bob: 1 }))).toMatchObject({ lost: 1, doubled: 0 });
});

test("a find confirmed to two players is doubled, though both scores add up and an audit lies between", () => {
  const ledger = ledgerWithTwoPickups();
  ledger.audit(scores({ Ada: 2 }));
  ledger.confirm("Bob", treasure(2));
  expect(ledger.audit(scores({ Ada: 2, Bob: 1 }))).toEqual({
    checked: 1,
    lost: 0,
    doubled: 1,
    faults: ["treasure 2 (generation 0) was confirmed to Ada and to Bob"],
  });
});

test("a score that fell is a loss, even if it is right in the end", () => {
  const ledger = ledgerWithTwoPickups();
  for (const pickups of [2, 1, 2]) ledger.show("Ada", pickups * points);
  expect(ledger.audit(scores({ Ada: 2 }))).toMatchObject({ lost: 1, doubled: 0 });
});

test("a fault is counted by one audit only", () => {
  const ledger = ledgerWithTwoPickups();
  ledger.revoke("Ada", treasure(1));
  expect(ledger.audit(scores({ Ada: 0 })).lost).toBe(2);
  expect(ledger.audit(scores({ Ada: 0 }))).toEqual({ checked: 0, lost: 0, doubled: 0, faults: [] });
});
