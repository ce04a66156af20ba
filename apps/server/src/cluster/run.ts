import { createHash, randomBytes, randomUUID } from "node:crypto";
import { CONSTANTS, roomsOf } from "@nearfield/control";
import type { BlameLeft } from "@nearfield/match-core";
import { PROTOCOL_VERSION } from "@nearfield/protocol";
import type { Game, GameSpec } from "@nearfield/rules";
import { nameOf } from "@nearfield/runtime";

/** What all servers of a world must have in common: a digest of each thing, under its name in an error message. */
export type Terms = Readonly<Record<string, string>>;

/** What one map's match hands to the next. */
export interface Opening {
  /** The place in the rotation. */
  readonly map: number;
  readonly firstRound: number;
  /** `MatchCore.reputation`, in base64. */
  readonly reputation?: string | undefined;
  readonly blames?: readonly BlameLeft[] | undefined;
}

/** One life of the world, on one map and one clock. */
export interface Run extends Opening {
  readonly id: string;
  /** Higher than that of every earlier run. */
  readonly serial: number;
  readonly rooms: readonly string[];
  readonly terms: Terms;
  /** Signs what one server forwards to another. */
  readonly secret: string;
}

export interface Programme {
  /** In order of rotation. */
  readonly games: readonly Game[];
  readonly terms: Terms;
}

export const FIRST_OPENING: Opening = { map: 0, firstRound: 1 };

export function newRun({ games, terms }: Programme, { map, firstRound, reputation, blames }: Opening, last?: Run): Run {
  return {
    id: randomUUID(),
    serial: Math.max(Date.now(), (last?.serial ?? 0) + 1),
    rooms: roomsOf((games[map] as Game).settings).map(nameOf),
    terms,
    secret: randomBytes(32).toString("base64url"),
    ...{ map, firstRound, reputation, blames },
  };
}

export function digestOf(value: unknown): string {
  return createHash("sha256")
    .update(JSON.stringify(value ?? null))
    .digest("base64url");
}

export function termsOf(specs: readonly GameSpec[], games: readonly Game[], key: string, sealedCode: string): Terms {
  return {
    "the signing key (key.json)": key,
    "the version": String(PROTOCOL_VERSION),
    "the rules": digestOf(CONSTANTS),
    "the game": digestOf(games.map(({ rules }) => rules.fingerprint)),
    "the maps": digestOf(specs.map(({ mapName, mapText }) => [mapName, mapText])),
    "the match settings": digestOf(games.map(({ settings }) => settings)),
    "the join code": sealedCode,
  };
}

/** The names of what differs. */
export function differences(ours: Terms, theirs: Terms): string[] {
  return Object.keys(ours).filter((name) => ours[name] !== theirs[name]);
}
