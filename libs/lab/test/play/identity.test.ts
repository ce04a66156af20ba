import { OFFENCES, STRIKES_TO_DISTRUST } from "@nearfield/rules";
import { expect, test } from "vitest";
import { table } from "./table.ts";

const MAP = `format: 1\nrules: treasure\nmap\n${`${".".repeat(32)}\n`.repeat(16)}`;
const key = "a player who comes back";

test("others know a player as the same person in its next avatar, in chat and on the board", () => {
  const world = table(MAP);
  const [listener, first] = [world.join(0), world.join(1, { key })];
  for (const player of [listener, first]) player.do("say", "hello");
  world.run(500);
  first.do("leave");
  const second = world.join(0, { key, name: "Another name", className: "mage" });
  second.do("say", "again");
  listener.do("ask", "board");
  world.run(500);

  const [own, before, after] = listener.events("chat").map(({ from }) => from);
  expect([before.id, after.id]).toEqual([first.id, second.id]);
  expect(second.id).not.toBe(first.id);
  expect(after.person).toBe(before.person);
  expect(after.person).not.toBe(own.person);
  expect(listener.events("board")[0].board.rows).toContainEqual(
    expect.objectContaining({ id: second.id, person: after.person }),
  );
});

test("a new choice takes effect though the farewell was lost, in a full world too, and sheds no strike or mute", () => {
  const world = table(MAP, { maxPlayers: 1 });
  const { match } = world.stage;
  const first = world.join(0, { key, className: "warrior", choice: 1 });
  match.act((core) => {
    core.mute(first.id, true);
    core.players.get(first.id).strikes.push(...Array(STRIKES_TO_DISTRUST).fill(OFFENCES[0]));
  });
  const second = world.join(1, { key, className: "mage", choice: 2 });
  expect([...match.core.players.values()]).toMatchObject([{ avatar: second.id, muted: true }]);
  expect([second.me().className, second.client.mode]).toEqual(["mage", "server"]);
  expect(world.truth(first)).toBeUndefined();
});
