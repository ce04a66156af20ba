/** The keyboard, the mouse and taps on the world. */
import type { Point } from "@nearfield/world";
import type { Camera } from "../../render/camera.ts";
import { ABILITY_ACTIONS, type Action, actionOf, type Bindings, headingOf } from "./bindings.ts";
import type { Pilot } from "./pilot.ts";

export type PanelAction = "chat" | "board" | "sound" | "network" | "menu";

export interface Devices {
  readonly surface: HTMLElement;
  readonly camera: Camera;
  readonly pilot: Pilot;
  bindings(): Bindings;
  toggle(panel: PanelAction): void;
  /** By its place among the game's abilities. */
  act(ability: number): void;
  /** With no place, it pings where the player stands. */
  mark(at: Point | undefined): void;
}

const LEFT_BUTTON = 1;
const RIGHT_BUTTON = 2;
/** A held left button keeps leading the avatar, at a rate that spares the path finder and the wire. */
const LEAD_EVERY_MS = 200;

/** Whether the key is meant for a field, a dialog or a focused button rather than for the game. */
function isForPage({ target, code, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey || altKey || document.querySelector("dialog:modal")) return true;
  if (target instanceof HTMLInputElement) return true;
  return target instanceof HTMLButtonElement && (code === "Enter" || code === "Space");
}

export function listen({ surface, camera, pilot, bindings, toggle, act, mark }: Devices, signal: AbortSignal): void {
  const keys = new Map<string, Action>();
  let mouse: Point | undefined;
  let buttons = 0;
  let leadTimer: number | undefined;

  const pointed = (): Point => camera.tileAt(mouse ?? { x: 0, y: 0 });
  const applyFire = (): void => {
    const firing = buttons & RIGHT_BUTTON || [...keys.values()].includes("attack");
    pilot.holdFire(firing ? (mouse ? pointed : "nearest") : undefined, performance.now());
  };
  const applyKeys = (): void => {
    pilot.steer(headingOf(new Set(keys.values())), performance.now());
    applyFire();
  };
  const lead = (): void => {
    if (pilot.target === undefined && mouse) pilot.goTo(pointed(), performance.now());
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    if (isForPage(event)) return;
    const action = event.code === "Escape" ? "menu" : actionOf(bindings(), event.code);
    if (!action) return;
    event.preventDefault();
    if (event.repeat) return;
    const ability = (ABILITY_ACTIONS as readonly string[]).indexOf(action);
    if (ability >= 0) {
      act(ability);
      return;
    }
    switch (action) {
      case "mark":
        mark(mouse && pointed());
        break;
      case "chat":
      case "board":
      case "sound":
      case "network":
      case "menu":
        toggle(action);
        break;
      default:
        keys.set(event.code, action);
        applyKeys();
    }
  };

  /** A second button pressed during a drag comes as a move, so every pointer event is read for its buttons. */
  const onPointer = (event: PointerEvent): void => {
    const at = { x: event.clientX, y: event.clientY };
    if (event.pointerType === "touch") {
      mouse = undefined;
      if (event.type === "pointerdown") pilot.point(camera.tileAt(at), performance.now());
      return;
    }
    mouse = at;
    if (event.type === "pointerdown") surface.setPointerCapture(event.pointerId);
    else if (buttons === 0) return;
    const changed = buttons ^ event.buttons;
    buttons = event.buttons;
    if (changed & RIGHT_BUTTON) applyFire();
    if (!(changed & LEFT_BUTTON)) return;
    clearInterval(leadTimer);
    if (!(buttons & LEFT_BUTTON)) return;
    if (event.altKey) {
      mark(pointed());
      return;
    }
    pilot.point(pointed(), performance.now());
    leadTimer = window.setInterval(lead, LEAD_EVERY_MS);
  };

  /** A key released in another window sends no event here. */
  const releaseAll = (): void => {
    keys.clear();
    buttons = 0;
    clearInterval(leadTimer);
    applyKeys();
  };

  addEventListener("keydown", onKeyDown, { signal });
  addEventListener("keyup", (event) => keys.delete(event.code) && applyKeys(), { signal });
  addEventListener("blur", releaseAll, { signal });
  signal.addEventListener("abort", () => clearInterval(leadTimer));
  surface.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
  for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const) {
    surface.addEventListener(type, onPointer, { signal });
  }
}
