import { expect, test } from "vitest";
import { expectAt, field, table } from "./table.ts";

const MAP = field([
  ["1", 36, 16],
  ["2", 60, 16],
  ["F", 36, 12],
]);
const UNREADABLE = new Uint8Array(40).fill(0xff);

/** A match with a score and a mute, whose rooms have just died with a spawn on its way from one to the other. */
function interrupted() {
  const world = table(MAP, {}, { durable: true });
  const { rooms, match, servers } = world.stage;
  const [taker, other] = [world.join(0, { team: 0 }), world.join(1, { team: 0 })];
  taker.go(36.5, 12.5);
  world.setMode("server");
  match.act((core) => core.mute(other.id, true));
  rooms.crash(servers[0], 1500);
  const late = world.stage.join(0, { behaviour: () => () => 1e9, join: { team: 0 } }).host.core.client;
  world.run(600);
  rooms.crash(match, 500);
  const disks = [match, servers[0]].map(({ address }) => rooms.disks.get(address).entries);
  return { world, taker, other, late, disks, hosts: [match, servers[0]] };
}

function outcomeOf({ world, taker, other, late }) {
  const { match } = world.stage;
  world.run(5000);
  taker.go(33.5, 12.5);
  const { round, endTick, flags, scores } = match.core.standings;
  return {
    ...{ round, endTick, flags, scores, mode: match.core.authority.mode, matchMs: Math.round(world.stage.matchMs) },
    players: [...match.core.players.values()].map(({ avatar, score, muted }) => ({ avatar, score, muted })),
    seenX: other.sees(taker)?.x,
    latePlays: late.playing,
    closes: world.closes,
  };
}

test("whichever entry of a journal is unreadable, its successor loses nothing and mends it", () => {
  const sound = interrupted();
  const keys = sound.disks.flatMap((entries, room) => [...entries.keys()].map((key) => ({ room, key })));
  const expected = outcomeOf(sound);
  expect(expected).toMatchObject({ flags: [0], mode: "server", seenX: 33.5, latePlays: true });
  expect(keys.map(({ key }) => key.split("/")[0])).toEqual(
    expect.arrayContaining(["clock", "round", "mode", "player", "mailbox", "durableMessage", "avatar", "item"]),
  );
  for (const { room, key } of keys) {
    const damaged = interrupted();
    damaged.disks[room].set(key, UNREADABLE);
    expect(outcomeOf(damaged), key).toEqual(expected);
    expect([...damaged.hosts[room].core.damage.values()], key).toEqual(["mended"]);
    expect([...damaged.disks[room].values()], key).not.toContain(UNREADABLE);
  }
});

test.each([
  [0, "player"],
  [1, "avatar"],
])("with both copies of one entry unreadable, the others play on (room %i, %s)", (room, kind) => {
  const { world, taker, other, late, disks, hosts } = interrupted();
  const key = `${kind}/${other.id}`;
  for (const name of disks[room].keys()) if (name.endsWith(key)) disks[room].set(name, UNREADABLE);
  world.run(5000);
  taker.go(33.5, 12.5);
  expectAt(world.truth(taker), { x: 33.5, y: 12.5 });
  expect(late.playing).toBe(true);
  expect(world.stage.match.core.standings).toMatchObject({ round: 1, flags: [0] });
  expect([...hosts[room].core.damage]).toEqual([[key, "dropped"]]);
  expect([...disks[room].values()]).not.toContain(UNREADABLE);
});

test("a match room does not carry on without its clock", () => {
  const { world, disks } = interrupted();
  for (const name of disks[0].keys()) if (name.endsWith("clock/")) disks[0].set(name, UNREADABLE);
  expect(() => world.run(1000)).toThrow('neither copy of the journal\'s entry "clock/" can be read');
});
