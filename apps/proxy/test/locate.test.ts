import { expect, test } from "vitest";
import { locatorFor, worldCanApply } from "../src/locate.ts";

test("a caller on the world's loopback is at the world's address", async () => {
  const locate = locatorFor("http://10.1.0.1:2567");
  expect([await locate("127.0.0.1"), await locate("10.2.0.9")]).toEqual(["10.1.0.1", "10.2.0.9"]);
});

test("the world is not left to judge internal ranges for a proxy that players call directly", () => {
  const direct = { url: "https://proxy.invalid" };
  expect(worldCanApply(["192.0.2.0/24", "10.0.0.0/8"], direct)).toBe(false);
  expect(worldCanApply(["192.0.2.0/24"], direct)).toBe(true);
  expect(worldCanApply(["10.0.0.0/8"], {})).toBe(true);
});
