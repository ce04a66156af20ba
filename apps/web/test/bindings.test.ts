import { expect, test } from "vitest";
import { actionOf, DEFAULT_BINDINGS, headingOf, rebind } from "../src/play/input/bindings.ts";

test("taking another action's key hands that action the old one", () => {
  const bindings = rebind(DEFAULT_BINDINGS, "drink", "KeyW");
  expect(actionOf(bindings, "KeyW")).toBe("drink");
  expect(actionOf(bindings, "KeyQ")).toBe("up");
});

test("the arrows walk until they are given another job", () => {
  expect(actionOf(DEFAULT_BINDINGS, "ArrowUp")).toBe("up");
  expect(actionOf(rebind(DEFAULT_BINDINGS, "attack", "ArrowUp"), "ArrowUp")).toBe("attack");
});

test.each(["Escape", "Tab", "ControlLeft", ""])("%j cannot be bound", (code) => {
  expect(rebind(DEFAULT_BINDINGS, "attack", code)).toEqual(DEFAULT_BINDINGS);
});

test("two keys make a diagonal, and opposite keys cancel", () => {
  expect(headingOf(new Set(["right", "down"]))).toBeCloseTo(Math.PI / 4);
  expect(headingOf(new Set(["left", "right"]))).toBeUndefined();
});
