import type { Offence } from "@nearfield/rules";
import type { Invariant } from "./invariant.ts";

export const HONEST_NOT_STRUCK = "honest-not-struck";

/** No player with an unmodified client earns a strike. Each strike is a violation of its own, so they can be counted. */
export const honestNotStruck: Invariant = (stage, { fail }) => {
  /** Kept past a player's removal, which its last strike may have caused. */
  const strikesByAvatar = new Map<number, readonly Offence[]>();
  const check = (): void => {
    for (const { avatar, key, strikes } of stage.match.core.players.values()) {
      if (!stage.cheatKeys.has(key)) strikesByAvatar.set(avatar, strikes);
    }
    for (const [avatar, strikes] of strikesByAvatar) {
      for (const [index, offence] of strikes.entries()) {
        fail(`strike ${index + 1} of avatar ${avatar}`, `was given to an honest player, for "${offence}"`);
      }
    }
  };
  return { check, finish: check };
};
