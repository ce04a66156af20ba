import { VIEW_HEIGHT_TILES, VIEW_WIDTH_TILES } from "@nearfield/rules";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Camera } from "../src/render/camera.ts";

const screens = fc.tuple(
  fc.integer({ min: 200, max: 5000 }),
  fc.integer({ min: 200, max: 3000 }),
  fc.constantFrom(0.7, 1, 1.25, 2),
);

test("only a narrow screen shows more of the world than a client is told about", () => {
  fc.assert(
    fc.property(screens, (screen) => {
      const camera = new Camera();
      camera.fit(...screen);
      expect(camera.right - camera.left).toBeLessThanOrEqual(VIEW_WIDTH_TILES);
      if (screen[0] > 0.7 * screen[1]) expect(camera.bottom - camera.top).toBeLessThanOrEqual(VIEW_HEIGHT_TILES);
    }),
  );
});

test("an upright phone shows 16 tiles across", () => {
  const camera = new Camera();
  camera.fit(390, 844, 2);
  expect(camera.right - camera.left).toBeGreaterThanOrEqual(16);
});

test("a click lands on the tile that is drawn under it", () => {
  fc.assert(
    fc.property(screens, (screen) => {
      const camera = new Camera();
      camera.fit(...screen);
      camera.centreOn(2000.37, 11.8);
      const clicked = camera.tileAt(camera.screenOf(2003.5, 9.25));
      expect(Math.hypot(clicked.x - 2003.5, clicked.y - 9.25)).toBeLessThan(0.05);
    }),
  );
});
