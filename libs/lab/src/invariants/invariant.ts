import type { ClientEvent } from "@nearfield/client-core";
import type { ServerEvent } from "@nearfield/server-core";
import type { OwnedAvatar } from "../observer/truth.ts";
import type { Actor, Stage } from "../stage.ts";

export interface Violation {
  readonly invariant: string;
  readonly message: string;
  /** With the scenario, this repeats the run exactly. */
  readonly seed: number;
  /** Virtual time since the experiment began. */
  readonly atMs: number;
}

/** Where a checker takes what it finds. `subject` names the thing at fault, which is reported once. */
export interface Findings {
  /** For what must never be so. */
  fail(subject: string, message: string): void;
  /**
   * For what may be so while a message is on its way. It fails if every check for too long says the same,
   * and never before `graceMs`.
   */
  suspect(subject: string, message: string, graceMs?: number): void;
}

export interface Inspection {
  readonly owned: ReadonlyMap<number, OwnedAvatar>;
  /** The network has healed and the players have stood still for long enough that nothing is on its way. */
  readonly atRest: boolean;
}

/** What the network's faults so far may explain. */
export interface Outages {
  /** The last time that the network lost, capped or cut anything, or that a host was down. */
  readonly lastMs: number;
  /** Everyone has heard, and acted on, all that was said before this time. */
  readonly heardMs: number;
}

export interface Checker {
  /** Called a few times a second. */
  check?(inspection: Inspection): void;
  /** Called at the very end of a run, which may fall between two checks. */
  finish?(): void;
  handleServerEvent?(server: number, event: ServerEvent): void;
  handleClientEvent?(actor: Actor, event: ClientEvent): void;
  /** A replica failed before the match room had heard of this kill or pickup. */
  handleLostResult?(event: ServerEvent): void;
  /** A replica has taken an avatar over from one that failed, as it last heard of it. */
  handleHeir?(avatar: number): void;
}

export type Invariant = (stage: Stage, findings: Findings, outages: Outages) => Checker;
