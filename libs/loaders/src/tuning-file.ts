/** A host's own numbers for a game, in YAML or JSON. */
import type { RulesSource } from "@nearfield/rules";
import { parseYaml } from "@nearfield/runtime/yaml";
import { InputError } from "@nearfield/world";
import { blaming, readBoundedText } from "./user-file.ts";

const TUNING_FORMAT = 1;
/** They travel to every proxy and page. */
const MAX_BYTES = 64_000;

type Tuning = Record<string, unknown>;

function isSection(value: unknown): value is Tuning {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** YAML reads a section whose lines are all commented out as null. That is the same as leaving it out. */
function withoutEmpty(section: Tuning): Tuning {
  const kept = Object.entries(section).filter(([, value]) => value !== null);
  return Object.fromEntries(kept.map(([key, value]) => [key, isSection(value) ? withoutEmpty(value) : value]));
}

/** Numbers that `game` does not have, or that the engine cannot play by, are refused with the file's name. */
export async function readTuning(file: string, game: RulesSource): Promise<Tuning> {
  const text = readBoundedText(file, "Give a YAML or JSON file of the game's numbers.", MAX_BYTES);
  return blaming(file, () => {
    const written = parseYaml(text) ?? {};
    if (!isSection(written)) throw new InputError('expected names with their values, such as "respawnMs: 2000"');
    const { format = TUNING_FORMAT, ...tuning } = withoutEmpty(written);
    if (Number(format) !== TUNING_FORMAT) throw new InputError(`format: this version reads format ${TUNING_FORMAT}`);
    game.rulesFor(tuning);
    return tuning;
  });
}
