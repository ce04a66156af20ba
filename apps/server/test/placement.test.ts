import { createRandom } from "@nearfield/world";
import { expect, test } from "vitest";
import { nextMove, takersOf } from "../src/cluster/placement.ts";

const LIMIT = 0.7;
const assignment = (holder: string, heir = "") => ({ holder, heir, fence: 1, batch: 0 });
const heartbeat = (id: string, busy = 0, wary = false) => ({ id, url: "", beat: 1, busy, limit: LIMIT, wary });

/** Lets the servers move rooms until none wants to. A third of each room's cost is spent outside its core. */
function settle(costs: number[], ids: string[], holderOf: (room: number) => string) {
  const assignments = new Map(costs.map((_, room) => [`server-${room}`, assignment(holderOf(room))]));
  const roomsOf = (id: string) =>
    new Map(
      [...assignments].flatMap(([name, { holder }], room) =>
        holder === id ? [[name, { busy: costs[room] / 1.5 }]] : [],
      ),
    );
  const busyOf = (id: string) => Math.min(1, 1.5 * [...roomsOf(id).values()].reduce((sum, { busy }) => sum + busy, 0));
  let moves = 0;
  for (let idle = 0, turn = 0; idle < ids.length && moves < 100; turn++) {
    const id = ids[turn % ids.length];
    const others = ids.filter((other) => other !== id).map((other) => heartbeat(other, busyOf(other)));
    const self = heartbeat(id, busyOf(id));
    const move = nextMove({ self, others, assignments, rooms: roomsOf(id), calm: true, overloaded: self.busy > LIMIT });
    idle = move ? 0 : idle + 1;
    if (move) assignments.set(move.room, assignment(move.to));
    moves += move ? 1 : 0;
  }
  return { moves, busy: ids.map(busyOf), counts: ids.map((id) => roomsOf(id).size) };
}

test("idle rooms are shared out evenly", () => {
  expect(settle(Array(9).fill(0), ["a", "b", "c"], () => "a")).toMatchObject({ moves: 6, counts: [3, 3, 3] });
});

test("an overloaded server is relieved", () => {
  const { busy } = settle([0.3, 0.3, 0.3, 0, 0, 0], ["a", "b"], (room) => (room < 3 ? "a" : "b"));
  expect(Math.max(...busy)).toBeLessThan(LIMIT);
});

test("a room that would overload any server stays where it is", () => {
  expect(settle([0.9, 0], ["a", "b"], (room) => "ab"[room]).moves).toBe(0);
});

test("whatever the loads, the rooms come to rest", () => {
  const random = createRandom(1);
  for (let trial = 0; trial < 500; trial++) {
    const ids = ["a", "b", "c", "d"].slice(0, 2 + (trial % 3));
    const costs = Array.from({ length: 8 }, () => random() ** 3 * 0.8);
    expect(settle(costs, ids, () => ids[Math.floor(random() * ids.length)]).moves).toBeLessThanOrEqual(12);
  }
});

test("vacant rooms go to their heirs, and otherwise to the fit server with the fewest", () => {
  const assignments = new Map(
    Object.entries({ w: assignment("a"), x: assignment("", "c"), y: assignment("", "dead"), z: assignment("") }),
  );
  const servers = [heartbeat("a"), heartbeat("b"), heartbeat("c", 0.9), heartbeat("d", 0, true)];
  expect(Object.fromEntries(takersOf(servers, assignments))).toEqual({ x: "c", y: "b", z: "a" });
  expect([...takersOf([heartbeat("d", 1, true)], assignments).values()]).toEqual(["d", "d", "d"]);
});
