import { expect, onTestFinished, test, vi } from "vitest";
import { actionOf, actionsIn, DEFAULT_BINDINGS, headingOf, rebind, savedBindings } from "../src/play/input/bindings.ts";

test("taking another action's key hands that action the old one", () => {
  const bindings = rebind(DEFAULT_BINDINGS, "ability1", "KeyW");
  expect(actionOf(bindings, "KeyW")).toBe("ability1");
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

test("the key that 0.2.0 stored for drinking works the first ability, and keys that were taken stay so", () => {
  vi.stubGlobal("localStorage", { getItem: () => JSON.stringify({ drink: "KeyF", attack: "Digit2" }) });
  onTestFinished(() => void vi.unstubAllGlobals());
  expect(["KeyF", "Digit2"].map((code) => actionOf(savedBindings(), code))).toEqual(["ability1", "attack"]);
});

test("the menu offers a key for each of a game's abilities, and none for an attack that it lacks", () => {
  expect(actionsIn(false, ["Dash", "Hide"]).slice(3, 7)).toEqual([
    ["right", "Walk right"],
    ["ability1", "Dash"],
    ["ability2", "Hide"],
    ["mark", "Ping the map"],
  ]);
});
