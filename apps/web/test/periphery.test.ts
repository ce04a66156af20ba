import { expect, test } from "vitest";
import { Camera } from "../src/render/camera.ts";
import { unseenThreats } from "../src/render/periphery.ts";

test("an upright phone points out the living enemies that can shoot from off screen, and nobody else", () => {
  const camera = new Camera();
  camera.fit(390, 844, 2);
  camera.centreOn(50, 50);
  const me = { id: "me", team: 0, alive: true, x: 50, y: 50 };
  const avatars = [
    me,
    { ...me, id: "east", team: 1, x: 61 },
    { ...me, id: "west", team: 2, x: 41 },
    { ...me, id: "shown", team: 1, y: 61 },
    { ...me, id: "far", team: 1, x: 68 },
    { ...me, id: "dead", team: 1, x: 60, alive: false },
    { ...me, id: "ally", x: 60 },
  ];
  expect(
    unseenThreats(
      camera,
      { weapons: [{ rangeTiles: 11 }], rules: { teamScoring: {} } },
      { self: { avatar: me }, avatars },
    ).map(({ id }) => id),
  ).toEqual(["west", "east"]);
});
