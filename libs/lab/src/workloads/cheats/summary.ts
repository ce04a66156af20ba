import { CHEAT_KINDS } from "./kinds.ts";
import type { Trial } from "./trial.ts";

function tally(words: readonly string[]): string {
  return [...Map.groupBy(words, (word) => word)].map(([word, { length }]) => `${length} ${word}`).join(", ");
}

function gainsOf(trials: readonly Trial[]): string {
  const gains = trials.flatMap(({ avatar, gains }) => [...gains].map(([when, what]) => ({ avatar, when, what })));
  return [...Map.groupBy(gains, ({ what }) => what)]
    .map(([what, all]) => `${all.length} × ${what} (first: avatar ${all[0]?.avatar}, ${all[0]?.when})`)
    .join(", ");
}

/** One line for each kind of cheat that had a bot. */
export function summaries(all: readonly Trial[]): string[] {
  return CHEAT_KINDS.flatMap((kind) => {
    const trials = all.filter((trial) => trial.kind === kind);
    if (trials.length === 0) return [];
    const tried = trials.filter((trial) => trial.tried);
    const idle = tried.length < trials.length ? `, ${trials.length - tried.length} never got to try` : "";
    return [
      `${kind}: ${tried.filter(({ caught }) => caught).length} of ${tried.length} caught${idle}`,
      `attempts ${trials.map(({ attempts }) => attempts).join(" + ")}`,
      `strikes ${tally(trials.flatMap(({ strikes }) => strikes)) || "none"}`,
      tally(trials.map(({ fate }) => fate)),
      `gains ${gainsOf(trials) || "none"}`,
    ].join("; ");
  });
}
