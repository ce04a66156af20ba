/** Keys are named by `KeyboardEvent.code`, a place on the keyboard, so the defaults suit any layout. */
import { load } from "../storage.ts";

/** For a game's abilities, in their order. Any after these have only a button. */
export const ABILITY_ACTIONS = [
  "ability1",
  "ability2",
  "ability3",
  "ability4",
  "ability5",
  "ability6",
  "ability7",
  "ability8",
] as const;

const ACTIONS = {
  up: "Walk up",
  left: "Walk left",
  down: "Walk down",
  right: "Walk right",
  attack: "Attack",
  mark: "Ping the map",
  chat: "Team chat",
  board: "Scoreboard",
  sound: "Sound on or off",
  network: "Network overlay",
} as const;

export type Action = keyof typeof ACTIONS | (typeof ABILITY_ACTIONS)[number];
export type Bindings = Readonly<Record<Action, string>>;

export const DEFAULT_BINDINGS: Bindings = {
  up: "KeyW",
  left: "KeyA",
  down: "KeyS",
  right: "KeyD",
  attack: "Space",
  mark: "KeyE",
  chat: "Enter",
  board: "KeyB",
  sound: "KeyM",
  network: "Backquote",
  ability1: "KeyQ",
  ability2: "Digit2",
  ability3: "Digit3",
  ability4: "Digit4",
  ability5: "Digit5",
  ability6: "Digit6",
  ability7: "Digit7",
  ability8: "Digit8",
};

const ACTION_NAMES = Object.keys(DEFAULT_BINDINGS) as Action[];

/** The actions that a game has a use for, each with its title. */
export function actionsIn(armed: boolean, abilityTitles: readonly string[]): [Action, string][] {
  const common = (Object.entries(ACTIONS) as [Action, string][]).filter(([action]) => armed || action !== "attack");
  const own = abilityTitles.flatMap((title, index): [Action, string][] => {
    const action = ABILITY_ACTIONS[index];
    return action ? [[action, title]] : [];
  });
  return common.toSpliced(
    common.findIndex(([action]) => action === "mark"),
    0,
    ...own,
  );
}

export function savedBindings(): Bindings {
  // Release 0.2.0 stored the first ability's key under the battle's name for it.
  const { drink } = load("localStorage", "keys", { drink: DEFAULT_BINDINGS.ability1 });
  return load("localStorage", "keys", { ...DEFAULT_BINDINGS, ability1: drink });
}

/** These walk too, unless the player has given them another job. */
const ARROWS: Readonly<Record<string, Action>> = {
  ArrowUp: "up",
  ArrowLeft: "left",
  ArrowDown: "down",
  ArrowRight: "right",
};

export function actionOf(bindings: Bindings, code: string): Action | undefined {
  return ACTION_NAMES.find((action) => bindings[action] === code) ?? ARROWS[code];
}

/** Escape and Tab work the menus, and the others belong to the browser's shortcuts. */
export function isBindable(code: string): boolean {
  return !/^(Escape|Tab|Control.*|Alt.*|Meta.*|)$/.test(code);
}

/** An action that had the key gets the old one in exchange, so that none is ever left without. */
export function rebind(bindings: Bindings, action: Action, code: string): Bindings {
  if (!isBindable(code)) return bindings;
  const displaced = ACTION_NAMES.find((other) => bindings[other] === code);
  return { ...bindings, ...(displaced && { [displaced]: bindings[action] }), [action]: code };
}

export function keyName(code: string): string {
  return code === "Backquote" ? "`" : code.replace(/^(Key|Digit|Arrow)/, "");
}

/** Radians clockwise from east, or `undefined` when no direction is held or they cancel. */
export function headingOf(held: ReadonlySet<Action>): number | undefined {
  const x = Number(held.has("right")) - Number(held.has("left"));
  const y = Number(held.has("down")) - Number(held.has("up"));
  return x === 0 && y === 0 ? undefined : Math.atan2(y, x);
}
