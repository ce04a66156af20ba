import { expect, onTestFinished, test } from "vitest";
import { adminOf } from "./admin-client.ts";
import { fieldOf } from "./field.ts";
import { joinAs } from "./player.ts";
import { startWorldOn } from "./world.ts";

test("the teams stay even as people take the bots' places", async () => {
  // So small that everyone is in view.
  const world = await startWorldOn(fieldOf(20, 12, {}), "--bots", "6", "--proxies", "1");
  onTestFinished(() => world.stop());
  await expect.poll(async () => (await adminOf(world).state()).bots).toBe(6);
  for (const [index, name] of ["Ada", "Bob", "Cy"].entries()) {
    const player = await joinAs(name, world);
    await expect.poll(adminOf(world).state).toMatchObject({ people: index + 1, bots: 5 - index });
    const teams = () => player.scene().avatars.map(({ team }) => team);
    await expect.poll(() => teams().sort()).toEqual([0, 0, 0, 1, 1, 1]);
  }
});
