import type { ClientEvent } from "@nearfield/client-core";
import type { ServerEvent } from "@nearfield/server-core";
import { ownedAvatars } from "../observer/truth.ts";
import type { Actor, Stage } from "../stage.ts";
import type { Weather } from "../weather.ts";
import { avatarsKept } from "./avatars-kept.ts";
import { deadDoNotAttack } from "./dead-do-not-attack.ts";
import { hitsAddUp } from "./hits-add-up.ts";
import { honestNotBlamed } from "./honest-not-blamed.ts";
import { HONEST_NOT_STRUCK, honestNotStruck } from "./honest-not-struck.ts";
import type { Checker, Findings, Invariant } from "./invariant.ts";
import { itemsKept } from "./items-kept.ts";
import { oneOwner } from "./one-owner.ts";
import { partialState } from "./partial-state.ts";
import { pickupsFinal } from "./pickups-final.ts";
import { ReplicaFailures } from "./replica-failures.ts";
import { scoresAddUp } from "./scores-add-up.ts";
import { subscribersOnly } from "./subscribers-only.ts";
import { viewsBounded } from "./views-bounded.ts";
import { viewsConverge } from "./views-converge.ts";
import { walkingPace } from "./walking-pace.ts";

const INVARIANTS: Readonly<Record<string, Invariant>> = {
  "one-owner": oneOwner,
  "items-kept": itemsKept,
  "pickups-final": pickupsFinal,
  "avatars-kept": avatarsKept,
  "walking-pace": walkingPace,
  "hits-add-up": hitsAddUp,
  "scores-add-up": scoresAddUp,
  "partial-state": partialState,
  "subscribers-only": subscribersOnly,
  "views-bounded": viewsBounded,
  "views-converge": viewsConverge,
  "dead-do-not-attack": deadDoNotAttack,
  "honest-not-blamed": honestNotBlamed,
  [HONEST_NOT_STRUCK]: honestNotStruck,
};

const CHECK_MS = 250;
/** Longer than any of the cores' own timers that end in letting go of something. */
const PATIENCE_MS = 8000;
/** For this long after the network was last impaired, streams may be backing off and connections timing out. */
const RECOVERY_MS = 7000;
/** The end of a quiet spell in which the world counts as at rest. */
export const REST_MS = 2000;
/** Even at rest, an item returns or a flag scores, and the news takes a moment. */
const REST_PATIENCE_MS = 1500;

interface Suspicion {
  readonly sinceMs: number;
  lastMs: number;
}

/** Runs every checker on a stage, and tells what is only on its way from what is broken. */
export class Inspector {
  private readonly stage: Stage;
  private readonly weather: Weather;
  private readonly restFromMs: number;
  private readonly onViolation: (invariant: string, message: string) => void;
  private readonly checkers: readonly Checker[];
  private readonly suspicions = new Map<string, Suspicion>();
  private readonly reported = new Set<string>();
  private readonly outages = { lastMs: Number.NEGATIVE_INFINITY, heardMs: Number.NEGATIVE_INFINITY };
  private readonly failures: ReplicaFailures | undefined;

  constructor(
    stage: Stage,
    weather: Weather,
    restFromMs: number,
    onViolation: (invariant: string, message: string) => void,
  ) {
    this.stage = stage;
    this.weather = weather;
    this.restFromMs = restFromMs;
    this.onViolation = onViolation;
    this.checkers = Object.entries(INVARIANTS).map(([name, invariant]) =>
      invariant(stage, this.findingsOf(name), this.outages),
    );
    this.failures =
      stage.game.settings.topology === "replicated" ? new ReplicaFailures(stage, this.checkers) : undefined;
    stage.network.agenda.at(CHECK_MS, () => this.check());
  }

  handleServerEvent(server: number, event: ServerEvent): void {
    this.failures?.handleServerEvent(server, event);
    for (const checker of this.checkers) checker.handleServerEvent?.(server, event);
  }

  handleClientEvent(actor: Actor, event: ClientEvent): void {
    for (const checker of this.checkers) checker.handleClientEvent?.(actor, event);
  }

  finish(): void {
    for (const checker of this.checkers) checker.finish?.();
  }

  private check(): void {
    const { agenda, nowMs } = this.stage.network;
    const { outages } = this;
    if (!this.weather.clean) outages.lastMs = nowMs;
    if (nowMs - outages.lastMs >= RECOVERY_MS) outages.heardMs = nowMs - PATIENCE_MS;
    const inspection = { owned: ownedAvatars(this.stage), atRest: nowMs >= this.restFromMs };
    this.failures?.check(inspection.owned.values());
    for (const checker of this.checkers) checker.check?.(inspection);
    for (const [key, { lastMs }] of this.suspicions) if (lastMs < nowMs) this.suspicions.delete(key);
    agenda.at(nowMs + CHECK_MS, () => this.check());
  }

  private isOverdue(sinceMs: number, nowMs: number): boolean {
    if (nowMs - Math.max(sinceMs, this.restFromMs) >= REST_PATIENCE_MS) return true;
    return nowMs - sinceMs >= PATIENCE_MS && nowMs - this.outages.lastMs >= PATIENCE_MS + RECOVERY_MS;
  }

  private findingsOf(invariant: string): Findings {
    const fail = (subject: string, message: string): void => {
      const key = `${invariant}/${subject}`;
      if (this.reported.has(key)) return;
      this.reported.add(key);
      this.onViolation(invariant, `${subject} ${message}`);
    };
    const suspect = (subject: string, message: string, graceMs = 0): void => {
      const { nowMs } = this.stage.network;
      const key = `${invariant}/${subject}`;
      const suspicion = this.suspicions.get(key) ?? { sinceMs: nowMs, lastMs: nowMs };
      suspicion.lastMs = nowMs;
      this.suspicions.set(key, suspicion);
      if (nowMs - suspicion.sinceMs < graceMs) return;
      if (this.isOverdue(suspicion.sinceMs, nowMs)) fail(subject, `${message}, since ${suspicion.sinceMs} ms`);
    };
    return { fail, suspect };
  }
}
