import type { MetricName } from "./catalogue.ts";
import { Fights } from "./fights.ts";
import { Mean, ratio } from "./mean.ts";
import { Pickups } from "./pickups.ts";
import { PositionErrors } from "./position-errors.ts";
import { Traffic } from "./traffic.ts";
import { TurnDelays } from "./turn-delays.ts";

/** Everything that is counted. It knows nothing of the simulator, so a real match can feed it too. */
export class Measures {
  readonly turns: TurnDelays;
  readonly errors = new PositionErrors();
  readonly fights = new Fights();
  readonly pickups = new Pickups();
  readonly traffic = new Traffic();
  /** 1 or 0 for each look at a living player. */
  readonly clientAuthority = new Mean();
  readonly localPickups = new Mean();
  readonly avatarShare = new Mean();
  /** For each look at a false view of a rogue's player, how long it had lasted. */
  readonly falseViewMs = new Mean();
  rogueGains: number | null = null;
  readonly inWall = new Mean();
  readonly correctionTiles = new Mean();
  readonly jumpTiles = { handoff: new Mean(), authority: new Mean(), control: new Mean() };
  /** By proxy. */
  readonly worldShares: Mean[];
  readonly counts = { authorityFlips: 0, fastHandoffs: 0, slowHandoffs: 0, blinks: 0, kills: 0 };
  /** One for each cheating bot. */
  readonly cheats: { readonly tried: boolean; readonly caught: boolean }[] = [];
  seconds = 0;
  playerSeconds = 0;

  constructor(proxies: number, directMs: (fromProxy: number, toProxy: number) => number) {
    this.turns = new TurnDelays(directMs);
    this.worldShares = Array.from({ length: proxies }, () => new Mean());
  }

  metrics(): Record<Exclude<MetricName, "honestStrikes" | "violations">, number | null> {
    const { counts, jumpTiles, playerSeconds } = this;
    const cheats = this.cheats.filter(({ tried }) => tried);
    const worldShare = new Mean();
    for (const { value } of this.worldShares) if (value !== null) worldShare.add(value);
    return {
      ...this.turns.metrics(),
      ...this.errors.metrics(),
      ...this.fights.metrics(),
      ...this.pickups.metrics(),
      localPickupShare: this.localPickups.value,
      clientAuthorityShare: this.clientAuthority.value,
      authorityFlipsPerMinute: ratio(counts.authorityFlips, playerSeconds / 60),
      correctionsPerMinute: ratio(this.correctionTiles.count, playerSeconds / 60),
      correctionMeanTiles: this.correctionTiles.value,
      inWallShare: this.inWall.value,
      proxyWorldShare: worldShare.value,
      proxyWorldShareMax: worldShare.max,
      proxyAvatarShare: this.avatarShare.value,
      fastHandoffs: counts.fastHandoffs,
      slowHandoffs: counts.slowHandoffs,
      handoffJumpMaxTiles: jumpTiles.handoff.max,
      authorityJumpMaxTiles: jumpTiles.authority.max,
      controlJumpMaxTiles: jumpTiles.control.max,
      blinks: counts.blinks,
      kills: counts.kills,
      ...this.traffic.metrics(this.seconds, playerSeconds),
      cheatsCaughtShare: ratio(cheats.filter(({ caught }) => caught).length, cheats.length),
      falseViewMaxMs: this.falseViewMs.max,
      rogueGains: this.rogueGains,
    };
  }
}
