import { CLASS_NAMES } from "@nearfield/games/battle";
import { InputError } from "@nearfield/world";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  authorityOf,
  blockedStep,
  cleanText,
  Flight,
  isSolid,
  mayHit,
  meet,
  PROXIMITY_POLICY,
  resolveSettings,
  Track,
  takesFastPath,
} from "../src/index.ts";
import { heading, record, yard } from "./yard.ts";

const ALIVE = { life: 0, sinceTick: 0, state: [100, 0] };

function hitTick(className, from, victim, aim = victim) {
  const attack = {
    avatar: 1,
    id: 100,
    tick: 100,
    team: 0,
    classIndex: CLASS_NAMES.indexOf(className),
    ...from,
    aim,
    target: 2,
    judge: "server",
  };
  const flight = new Flight(yard, attack);
  const target = { id: 2, profile: { team: 1 }, track: new Track(yard, record(victim)), vitals: ALIVE };
  return meet(yard, flight, [target], 200)?.length ? flight.tick : undefined;
}

describe("attacks", () => {
  test("forest stops an arrow and water does not", () => {
    expect(hitTick("archer", { x: 7.5, y: 4 }, { x: 13.5, y: 4 })).toBeUndefined();
    expect(hitTick("archer", { x: 7.5, y: 6 }, { x: 13.5, y: 6 })).toBe(110);
  });

  test("a sidestep dodges an arrow but not a bolt", () => {
    const dodger = { x: 18.5, y: 7.5, intent: heading(192) };
    expect(hitTick("archer", { x: 13.5, y: 7.5 }, dodger)).toBeUndefined();
    expect(hitTick("mage", { x: 13.5, y: 7.5 }, dodger)).toBeGreaterThan(100);
  });

  test("a sword lands on a place, and misses who is not there", () => {
    const from = { x: 13.5, y: 7.5 };
    expect(hitTick("warrior", from, { x: 15, y: 7.5 })).toBe(100);
    expect(hitTick("warrior", from, { x: 15, y: 7.5 }, { x: 13.5, y: 5 })).toBeUndefined();
    expect(hitTick("warrior", from, { x: 16.5, y: 7.5 })).toBeUndefined();
  });

  test("the quick test never rules out a real hit", () => {
    const place = fc.record({ x: fc.integer({ min: 115, max: 235 }), y: fc.integer({ min: 5, max: 95 }) });
    const tiles = ({ x, y }) => ({ x: x / 10, y: y / 10 });
    let hits = 0;
    const classes = fc.constantFrom("archer", "mage", "warrior");
    fc.assert(
      fc.property(classes, place, place, place, fc.nat(255), (className, from, at, aim, way) => {
        if (hitTick(className, tiles(from), { ...tiles(at), intent: heading(way) }, tiles(aim)) === undefined) return;
        hits++;
        expect(
          mayHit(yard, { classIndex: CLASS_NAMES.indexOf(className), ...tiles(from), aim: tiles(aim) }, tiles(at)),
        ).toBe(true);
      }),
      { seed: 3, numRuns: 3000 },
    );
    expect(hits).toBeGreaterThan(300);
  });
});

describe("contact", () => {
  test("a step into an avatar ends at its edge, and a step away is free", () => {
    const other = [{ x: 15.9, y: 7.5, marginTiles: 0 }];
    expect(blockedStep(yard, { x: 15, y: 7.5 }, { x: 15.16, y: 7.5 }, other).x).toBeCloseTo(15.1, 2);
    expect(blockedStep(yard, { x: 15.5, y: 7.5 }, { x: 15.34, y: 7.5 }, other)).toBeUndefined();
  });

  test("the idle, the dead and those in a base are not solid", () => {
    const open = { x: 15, y: 7.5 };
    expect(isSolid(yard, record({}), open, 200)).toBe(true);
    expect(isSolid(yard, record({}), open, 400)).toBe(false);
    expect(isSolid(yard, record({ life: 1 }), open, 200)).toBe(false);
    expect(isSolid(yard, record({}), { x: 2.5, y: 2.5 }, 200)).toBe(false);
  });
});

describe("authority", () => {
  test("who takes the fast path", () => {
    const fast = (mode, cells) => [true, false].map((leased) => takesFastPath(authorityOf(yard, mode, cells), leased));
    expect(fast("server")).toEqual([false, false]);
    expect(fast("client")).toEqual([true, true]);
    expect(fast("hybrid")).toEqual([true, true]);
    expect(fast("hybrid", { provisional: false })).toEqual([true, false]);
  });

  test("the earlier action wins a contest, not the earlier packet, and a tie goes by lot", () => {
    const entries = [
      { avatar: 1, tick: 8, lot: 0 },
      { avatar: 2, tick: 7, lot: 9 },
      { avatar: 3, tick: 7, lot: 4 },
    ];
    expect(PROXIMITY_POLICY.winner(entries).avatar).toBe(3);
  });
});

test("a bad setting is named", () => {
  expect(() => resolveSettings({ teams: 99 })).toThrow(InputError);
  expect(() => resolveSettings({ authority: { pickup: "me" } })).toThrow(/authority\.pickup/);
  expect(resolveSettings({ teams: 3 }, { teams: undefined }).teams).toBe(3);
});

test("a name keeps its script and loses what would disturb the page", () => {
  expect(cleanText("  می\u200cخواهم \n 東京 <b>", 20)).toBe("می\u200cخواهم 東京 <b>");
  expect(cleanText("a\u202eb\u0007c", 20)).toBe("abc");
  expect(cleanText("😀".repeat(30), 20)).toBe("😀".repeat(20));
  for (const blank of ["\u3164\u200b", "\u200d", "\u2800\ufe0f"]) expect(cleanText(blank, 20)).toBe("");
});
