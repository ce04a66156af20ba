import { battle } from "@nearfield/games/battle";
import { authorityOf, weaponsOf } from "@nearfield/rules";
import { expect, test } from "vitest";
import { describeCells, describeNetwork } from "../src/admin/figures.ts";
import { keepPlaces } from "../src/admin/places.ts";

test("any one difference between two spans shows in their headings", () => {
  const network = { scenario: "world", delayScale: 1, lastMileMs: 0, extraServerMs: 0, jitterMs: 0, loss: 0 };
  const plain = {
    mode: "hybrid",
    authority: authorityOf({ weapons: weaponsOf(battle.rulesFor({})) }, "hybrid"),
    network,
  };
  const cells = [{ arrow: "server" }, { arrow: "victim" }, { sword: "server" }, { fastPath: false }];
  const dials = [{ delayScale: 2 }, { lastMileMs: 20 }, { extraServerMs: 20 }, { jitterMs: 20 }, { loss: 0.2 }];
  const spans = [
    plain,
    ...cells.map((cell) => ({ ...plain, authority: { ...plain.authority, ...cell } })),
    ...dials.map((dial) => ({ ...plain, network: { ...network, ...dial } })),
  ];
  expect(new Set(spans.map((span) => describeCells(span) + describeNetwork(span))).size).toBe(spans.length);
});

test("rows keep their places while others go, come and change", () => {
  const keyOf = (row: string): string => row.charAt(0);
  const shown = keepPlaces([], ["b1", "c1"], keyOf);
  expect(keepPlaces(shown, ["a1", "c2"], keyOf)).toEqual([
    { row: "b1", gone: true },
    { row: "c2", gone: false },
    { row: "a1", gone: false },
  ]);
});
