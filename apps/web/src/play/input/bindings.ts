/** Keys are named by `KeyboardEvent.code`, a place on the keyboard, so the defaults suit any layout. */

export const ACTIONS = {
  up: "Walk up",
  left: "Walk left",
  down: "Walk down",
  right: "Walk right",
  attack: "Attack",
  drink: "Drink a potion",
  mark: "Ping the map",
  chat: "Team chat",
  board: "Scoreboard",
  sound: "Sound on or off",
  network: "Network overlay",
} as const;

export type Action = keyof typeof ACTIONS;
export type Bindings = Readonly<Record<Action, string>>;

export const DEFAULT_BINDINGS: Bindings = {
  up: "KeyW",
  left: "KeyA",
  down: "KeyS",
  right: "KeyD",
  attack: "Space",
  drink: "KeyQ",
  mark: "KeyE",
  chat: "Enter",
  board: "KeyB",
  sound: "KeyM",
  network: "Backquote",
};

export const ACTION_NAMES = Object.keys(ACTIONS) as Action[];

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
