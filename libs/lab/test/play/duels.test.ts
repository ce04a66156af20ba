import { CLASS_NAMES } from "@nearfield/games/battle";
import { createRandom } from "@nearfield/world";
import { expect, test } from "vitest";
import { field, table } from "./table.ts";

/** Set `DUELS` for a larger sample. */
const DUELS = Number(process.env.DUELS ?? 96);
const BASES = field([
  ["1", 12, 16],
  ["2", 24, 16],
  ["F", 18, 4],
]);

/** Round trips to the server are 20 ms and 200 ms. Each starts within a second, and strikes as fast as it can. */
function duel(index, random) {
  const world = table(BASES, { servers: 1 }, { serverMs: [5, 95], peerMs: 95 });
  const className = CLASS_NAMES[index % 3];
  const apart = className === "warrior" ? 1.75 : 5;
  const [near, far] = [0, 1].map((proxy) => world.join(proxy, { className, team: (proxy + index) % 2 }));
  for (const player of [near, far]) player.go(18.5 + (Math.sign(player.me().x - 18.5) * apart) / 2, 16.5);
  const startsMs = [random() * 1000, random() * 1000];
  const aims = [far.me(), near.me()];
  for (let ms = 0; ms < 6000 && near.me().alive && far.me().alive; ms += 10) {
    for (const [side, player] of [near, far].entries())
      if (ms >= startsMs[side]) player.do("attack", aims[side].x, aims[side].y);
    world.run(10);
  }
  world.run(2000);
  const deaths = world.decided("hit").filter(({ fatal }) => fatal);
  expect(deaths.length).toBeGreaterThan(0);
  if (deaths.length > 1) return "draw";
  const winner = deaths[0].victim === near.id ? "far" : "near";
  return startsMs[0] < startsMs[1] === (winner === "near") ? winner : `late ${winner}`;
}

test("a duel goes to whoever strikes first, however far from the server", { timeout: DUELS * 1000 }, () => {
  const random = createRandom(DUELS);
  const counts = { near: 0, far: 0, draw: 0 };
  for (let index = 0; index < DUELS; index++) counts[duel(index, random)]++;
  console.log(counts);
  expect(Object.keys(counts)).toEqual(["near", "far", "draw"]);
  const decided = counts.near + counts.far;
  // Three standard deviations of a fair coin.
  expect(Math.abs(counts.far - decided / 2)).toBeLessThan(1.5 * Math.sqrt(decided));
  expect(decided).toBeGreaterThan(DUELS / 8);
});
