/** Turns a game's typed rules into those that the cores run, and fills in what it leaves out. */
import type { ItemKind, State as Packed, Rules, Spawning, TeamScoring, Weapon } from "@nearfield/rules";
import type { GameRules, ItemRules, WeaponRules } from "./definition.ts";
import type { StateCodec } from "./state-codec.ts";

const SPAWNING: Spawning = { places: (map) => map.spawns, byTeam: false, radiusTiles: 0, shieldMs: 0, respawnMs: 3000 };
const TEAM_SCORING: TeamScoring = { perKill: 0, perDeath: 0, perHold: 0, holdMs: 2000 };

export function compile<State, Class extends string>(given: GameRules<State, Class>, codec: StateCodec<State>): Rules {
  const names = Object.keys(given.classes) as Class[];
  const nameOf = (classIndex: number): Class => names[classIndex] ?? (names[0] as Class);
  const test = (decide: ((state: State) => boolean) | undefined): ((state: Packed) => boolean) =>
    decide ? (state) => decide(codec.unpack(state)) : () => true;
  const change = (apply: ((state: State) => State) | undefined): ((state: Packed) => Packed) | undefined =>
    apply && ((state) => codec.pack(apply(codec.unpack(state))));

  const weaponOf = ({ mayUse, hit, reward, ...numbers }: WeaponRules<State>): Weapon => ({
    speedTilesPerS: 0,
    homing: false,
    points: 0,
    ...numbers,
    mayUse: test(mayUse),
    hit(victim) {
      const { state, damage = 0, fatal = false } = hit(codec.unpack(victim));
      return { state: codec.pack(state), damage, fatal };
    },
    reward: change(reward),
  });
  const kindOf = ({ wants, award, ...numbers }: ItemRules<State>): ItemKind => ({
    guardTiles: numbers.reachTiles,
    returnMs: undefined,
    points: 0,
    ...numbers,
    wants: test(wants),
    award: change(award),
  });
  const { inherit } = given;

  return {
    classes: names.map((name) => {
      const { weapon } = given.classes[name];
      return { name, weapon: weapon && weaponOf(weapon) };
    }),
    abilities: Object.entries(given.abilities ?? {}).map(([name, { mayUse, apply }]) => ({
      name,
      mayUse: (state, classIndex) => mayUse(codec.unpack(state), nameOf(classIndex)),
      apply: (state, classIndex) => codec.pack(apply(codec.unpack(state), nameOf(classIndex))),
    })),
    items: Object.fromEntries(Object.entries(given.items ?? {}).map(([name, item]) => [name, kindOf(item)])),
    spawning: { ...SPAWNING, ...given.spawning },
    killPoints: given.killPoints ?? 0,
    teamScoring: given.teamScoring && { ...TEAM_SCORING, ...given.teamScoring },
    spawnState: (avatar, classIndex, last) =>
      codec.pack(given.spawn({ avatar, className: nameOf(classIndex), last: last && codec.unpack(last) })),
    inherit:
      inherit &&
      ((state, classIndex, left, leftClassIndex) =>
        codec.pack(
          inherit(
            { state: codec.unpack(state), className: nameOf(classIndex) },
            { state: codec.unpack(left), className: nameOf(leftClassIndex) },
          ),
        )),
    describe: (state) => codec.unpack(state) as Record<string, unknown>,
  };
}
