/** A game that is not shipped, as its host and a proxy's operator run it. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { newFolder, startProxy, startServer, token } from "./hosted-world.ts";
import { nearfield } from "./world.ts";

const GAME = ["--game", "examples/tag.ts"];

test("a proxy serves a world's own game only once its operator has installed it, and is told the host's numbers", async () => {
  const state = newFolder();
  const tuning = join(newFolder(), "tuning.yaml");
  writeFileSync(tuning, "cooldownMs: 1234");
  const [pass, admin] = [await token(state, "issue", "Oslo"), await token(state, "admin")];
  const world = await startServer(state, ...GAME, "--tuning", tuning);
  const read = async (path: string) =>
    (await fetch(world.url + path, { headers: { Authorization: `Bearer ${admin}` } })).json();
  const doctor = async (...args: string[]) =>
    JSON.parse(
      await nearfield("doctor", world.url, "--host", "127.0.0.1", "--timeout", "30", "--json", ...args).firstLine,
    );
  const remedy = (who: string) => expect.stringMatching(`"tag", which ${who} has not installed.*--game FILE`);
  expect((await read("/world.json")).spec.settings).toMatchObject({ rules: "tag", tuning: { cooldownMs: 1234 } });

  const bare = startProxy(world.url, pass);
  expect([await bare.ended, bare.stderr()]).toEqual([2, remedy("this proxy")]);
  expect((await read("/api/admin/census")).refused).toMatchObject([{ name: "Oslo", message: remedy("the proxy") }]);
  expect(await Promise.all([doctor(), doctor(...GAME)])).toMatchObject([
    { problem: "missing-game", message: remedy("the doctor") },
    { problem: "missing-game", message: remedy("the proxy") },
  ]);

  const proxy = startProxy(world.url, pass, ...GAME);
  await expect.poll(proxy.stderr, { timeout: 60_000 }).toContain("joined the world");
  expect((await read("/api/admin/census")).refused).toEqual([]);
  expect(await doctor(...GAME)).toMatchObject({ ok: true });
  const bots = nearfield(
    "bots",
    world.url,
    ...GAME,
    ..."--count 2 --seconds 3 --transport websocket --json".split(" "),
  );
  expect(await bots.ended, bots.stdout() + bots.stderr()).toBe(0);
});
