import { describe, expect, it } from "vitest";
import type { Delivery, TraceEvent } from "../src/index.ts";
import { finish, shipped } from "./shipped.ts";

interface Take {
  readonly all: Delivery[];
  readonly during: Delivery[];
  /** The regions of each proxy as the move begins and once it is over, numbered as in the paper. */
  before?: number[][];
  after?: number[][];
}

const takes: Take[] = [];
const held = () =>
  experiment.stage.proxies.map(({ core }) => [...core.regions.keys()].map((region) => region + 1).sort());

function note(event: TraceEvent): void {
  if (event.type === "phase" && event.phase === "warmup") takes.push({ all: [], during: [] });
  const take = takes.at(-1) as Take;
  if (event.type === "phase" && event.phase === "measured") take.before = held();
  if (event.type !== "delivery") return;
  take.all.push(event);
  if (!take.before) return;
  take.during.push(event);
  take.after = held();
}

const experiment = shipped("figure-2", {}, { onTrace: note });
const result = finish(experiment);
const [within, oneToTwo, nineToEight, oneToFour] = takes as [Take, Take, Take, Take];

/** "P1>P3" for each message of a type about a player between proxies and servers, in order of arrival. */
function routes({ during }: Take, player: string, type: string): string[] {
  return during
    .filter(
      ({ from, to, about, message }) => about === player && message.type === type && /^[PS]\d[PS]\d$/.test(from + to),
    )
    .map(({ from, to }) => `${from}>${to}`);
}

/** The routes of a player's first record, which starts the move, or of its last, which ends it. */
function recordRoutes(take: Take, player: string, which: "start" | "stop"): string[] {
  const during = take.during.filter(
    ({ message }) => message.type === "record" && (message.record.intent.kind === "stop") === (which === "stop"),
  );
  // Servers keep shadows of what is near their borders, which the paper does not have.
  return [...new Set(routes({ ...take, during }, player, "record"))].filter((route) => !/^S.>S/.test(route)).sort();
}

function indexOf({ during }: Take, from: string, to: string, type: string): number {
  const index = during.findIndex((each) => each.from === from && each.to === to && each.message.type === type);
  expect(index, `${from} tells ${to} ${type}`).toBeGreaterThanOrEqual(0);
  return index;
}

describe("the example of Aggarwal et al.", () => {
  it("starts each of its four moves with every proxy holding only its own players' regions", () => {
    const start = [
      [1, 2, 6],
      [4, 5, 7],
      [1, 3],
      [1, 6, 8, 9],
    ];
    expect(takes.map(({ before }) => before)).toEqual([start, start, start, start]);
    expect(result.violations).toEqual([]);
  });

  it("connects P1 to S1 and S3, and P2 to S2 alone", () => {
    const servers = (proxy: string) =>
      [
        ...new Set(within.all.filter(({ from, to }) => from === proxy && to.startsWith("S")).map(({ to }) => to)),
      ].sort();
    expect(servers("P1")).toEqual(["S1", "S3"]);
    expect(servers("P2")).toEqual(["S2"]);
  });

  it("multicasts a's move within region 1 to P3 and P4, and tells S1 that it need not relay it", () => {
    expect(recordRoutes(within, "a", "start")).toEqual(["P1>P3", "P1>P4", "P1>S1"]);
    const told = within.during[indexOf(within, "P1", "S1", "record")]?.message;
    expect(told && "delivered" in told && told.delivered.toSorted()).toEqual([0, 2, 3]);
    const viewers = within.during.filter(
      ({ about, to, message }) =>
        about === "a" && ["record", "heading", "turn"].includes(message.type) && /^[a-l]$/.test(to),
    );
    expect([...new Set(viewers.map(({ to }) => to))].sort()).toEqual(["b", "g", "i"]);
  });

  it("takes a from region 1 to 2 without a handoff, after which only S1 hears of it", () => {
    expect(routes(oneToTwo, "a", "handoff")).toEqual([]);
    expect(routes(oneToTwo, "a", "gone").sort()).toEqual(["S1>P3", "S1>P4"]);
    expect(recordRoutes(oneToTwo, "a", "stop")).toEqual(["P1>S1"]);
    expect(oneToTwo.during.filter(({ message }) => message.type === "subscribe")).toEqual([]);
  });

  it("has P4 tell both servers when j crosses from region 9 to 8, and no other proxy hear of it", () => {
    const crossings = nineToEight.during.filter(({ message }) => message.type === "cross");
    expect(crossings.map(({ message }) => message)).toMatchObject(Array(2).fill({ region: 7, fast: true }));
    expect(routes(nineToEight, "j", "cross").sort()).toEqual(["P4>S2", "P4>S3"]);
    expect(routes(nineToEight, "j", "handoff")).toEqual(["S3>S2"]);
    expect(recordRoutes(nineToEight, "j", "stop")).toEqual(["P4>S2"]);
    expect(nineToEight.all.filter(({ about, to }) => about === "j" && /^P[123]$/.test(to))).toEqual([]);
  });

  it("leaves a's move from region 1 to 4 to S1, after which P1 fetches the region from S2", () => {
    expect(routes(oneToFour, "a", "cross")).toEqual(["P1>S1"]);
    expect(oneToFour.during[indexOf(oneToFour, "P1", "S1", "cross")]?.message).toMatchObject({
      region: 3,
      fast: false,
    });
    const handoff = indexOf(oneToFour, "S1", "S2", "handoff");
    const moved = indexOf(oneToFour, "S1", "P1", "moved");
    expect(moved).toBeGreaterThan(handoff);
    expect(indexOf(oneToFour, "S2", "P2", "avatar")).toBeGreaterThan(handoff);
    expect(indexOf(oneToFour, "P1", "S2", "subscribe")).toBeGreaterThan(moved);
    expect(routes(oneToFour, "d", "avatar")).toEqual(["S2>P1"]);
    expect(oneToFour.after?.[0]).toContain(4);
    expect(result.metrics).toMatchObject({ fastHandoffs: 1, slowHandoffs: 1 });
  });

  it("tells P2 nothing of region 1", () => {
    const ofRegionOne = ({ to, about, message }: Delivery) =>
      to === "P2" && (["a", "g", "i"].includes(about ?? "") || ("region" in message && message.region === 0));
    for (const take of [within, oneToTwo, nineToEight]) expect(take.all.filter(ofRegionOne)).toEqual([]);
    const heard = oneToFour.all.filter(ofRegionOne);
    expect(heard[0]?.message).toMatchObject({ type: "avatar", snapshot: { region: 3 } });
    expect(heard.filter(({ about }) => about !== "a")).toEqual([]);
  });

  it("shows no jump at either kind of handoff", () => {
    expect(result.metrics.handoffJumpMaxTiles).toBeLessThan(0.01);
  });
});
