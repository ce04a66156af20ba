export const KILL_POINTS = 10;
export const DEATH_TEAM_POINTS = -1;
export const FLAG_TEAM_POINTS = 1;
/** How often each held flag scores. */
export const FLAG_PERIOD_MS = 2000;

/** The teams with the highest score: more than one is a draw. */
export function leadersOf(scores: readonly number[]): number[] {
  const best = Math.max(...scores);
  return scores.flatMap((score, team) => (score === best ? [team] : []));
}
