/** What the engine assumes of a game's names and numbers. Beyond these, its parts would disagree without a word. */
import {
  COLUMNS,
  FLIGHT_MS,
  RULE_NAME_LIMIT,
  type Rules,
  STATE_LIMIT,
  VIEW_HEIGHT_TILES,
  weaponsOf,
} from "@nearfield/rules";
import { z } from "zod";

/** The engine's own fields of a scene, and its cells of the authority table. */
const SCENE_FIELDS =
  "id name team className bot friend x y facing moving alive shielded marginTiles avatar score cooldownLeftMs respawnLeftMs authority leaseLeftMs route".split(
    " ",
  );
const CELLS = Object.keys(COLUMNS.hybrid);
/** Of classes, of abilities and of kinds of item. All their numbers have to fit the card that a proxy enrols with. */
const LIST_LIMIT = 32;

const NAME = z
  .string()
  .regex(
    new RegExp(`^[A-Za-z][\\w-]{0,${RULE_NAME_LIMIT - 1}}$`),
    `must be a word of up to ${RULE_NAME_LIMIT} letters, digits or dashes`,
  );
const points = z.int().min(0).max(1_000_000);
const teamPoints = z.int().min(-1_000_000).max(1_000_000);
const spanMs = z.number().min(0).max(86_400_000);

const weapon = z
  .object({
    name: NAME.refine((name) => !CELLS.includes(name), "is a cell of the authority table already"),
    cooldownMs: spanMs.min(100),
    rangeTiles: z
      .number()
      .min(0)
      .lt(VIEW_HEIGHT_TILES / 2, `must be below ${VIEW_HEIGHT_TILES / 2}, so that a victim sees who attacks`),
    speedTilesPerS: z.number().min(0).max(1000),
    hitRadiusTiles: z.number().positive().max(3),
    points,
  })
  .refine(
    ({ rangeTiles, speedTilesPerS }) => speedTilesPerS === 0 || (1000 * rangeTiles) / speedTilesPerS <= FLIGHT_MS,
    {
      message: `is too slow: a projectile must fly its range within ${FLIGHT_MS} ms`,
      path: ["speedTilesPerS"],
    },
  );

const limits = z.object({
  name: NAME,
  state: z
    .array(
      NAME.refine((name) => !SCENE_FIELDS.includes(name), {
        error: ({ input }) => `"${input}" is a field of every scene already`,
      }),
    )
    .max(STATE_LIMIT),
  classes: z
    .record(NAME, z.object({ weapon: weapon.optional() }))
    .refine(
      (all) => Object.keys(all).length > 0 && Object.keys(all).length <= LIST_LIMIT,
      `must name 1 to ${LIST_LIMIT}`,
    ),
  abilities: z.array(NAME).max(LIST_LIMIT),
  items: z
    .record(
      NAME,
      z.object({
        reachTiles: z.number().positive().max(3),
        guardTiles: z.number().min(0).max(8),
        returnMs: spanMs.optional(),
        points,
      }),
    )
    .refine((all) => Object.keys(all).length <= LIST_LIMIT, `must name at most ${LIST_LIMIT}`),
  spawning: z.object({ radiusTiles: z.number().min(0).max(16), shieldMs: spanMs, respawnMs: spanMs }),
  killPoints: points,
  teamScoring: z
    .object({ perKill: teamPoints, perDeath: teamPoints, perHold: teamPoints, holdMs: spanMs.min(100) })
    .optional(),
});

export function limitFaults(name: string, state: readonly string[], rules: Rules): string[] {
  const classes = Object.fromEntries(rules.classes.map((each) => [each.name, each]));
  const result = limits.safeParse({
    ...rules,
    name,
    state,
    classes,
    abilities: rules.abilities.map((each) => each.name),
  });
  const faults = result.error?.issues.map(({ path, message }) => `${path.join(".")}: ${message}`) ?? [];
  const numbers = new Map(weaponsOf(rules).map((each) => [each.name, JSON.stringify(each)]));
  for (const { name, weapon } of rules.classes)
    if (weapon && JSON.stringify(weapon) !== numbers.get(weapon.name))
      faults.push(`classes.${name}.weapon.name: "${weapon.name}" is also a weapon with other numbers`);
  return faults;
}
