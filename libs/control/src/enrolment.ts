/**
 * What a proxy that has only the world's URL and a token agrees on with the world. Every request and WebSocket carries
 * `Authorization: Bearer TOKEN`.
 *
 * 1. `enrol` tells the proxy who it is, what is being played, and where the rooms are.
 * 2. It joins rooms through Colyseus (`joinById(nameOf(address), card)`) with a `ProxyCard`. Its id and name come from
 *    the token alone. It is refused if its rules are not the world's, or while another proxy with its token answers.
 *    It is listed to players while it is in the match room and not draining.
 * 3. On the match room's connection, beside `FRAME` and `SIGNAL`, go `NOTICE` (JSON) and `RELAYED` (a datagram).
 *    Requests, relayed sockets, client addresses and draining all belong to that connection and end with it.
 *
 * From then on `askDirectory` says where the rooms have gone. A `TokenRefused` is final, and another `world` means that
 * a new run has begun, so the proxy needs a new core.
 */
import { PROTOCOL_VERSION } from "@nearfield/protocol";
import type { GameSpec } from "@nearfield/rules";
import { InputError } from "@nearfield/world";
import { z } from "zod";
import { refusalIn } from "./refusal.ts";
import { DIRECTORY_PATH, DIRECTORY_WAIT_MS, type Directory } from "./rooms.ts";
import { Rulebook } from "./rulebook.ts";
import { checkVersion } from "./version.ts";

export const ENROLMENT_PATH = "/api/enrolment";

export interface Enrolment {
  readonly protocol: number;
  /** The proxy's index, below `MAX_PROXIES`. */
  readonly id: number;
  readonly name: string;
  /** The `id` in `world.json`: new with each run of the world. */
  readonly world: string;
  readonly directory: Directory;
  readonly spec: GameSpec;
  /** The world's public key, with which the proxy checks players' tickets. */
  readonly ticketKey: string;
}

/** The world itself has said that the token is not its own, or is revoked. Trying again cannot help. */
export class TokenRefused extends InputError {
  readonly revoked: boolean;

  constructor(url: string, revoked: boolean) {
    super(revoked ? `${url} has revoked this proxy token.` : `${url} did not issue this proxy token.`);
    this.revoked = revoked;
  }
}

const ANSWER_MS = 10_000;

/** Any failure but a `TokenRefused` is worth another try. */
async function ask<Answer>(url: string, path: string, token: string, signal: AbortSignal): Promise<Answer> {
  const response = await fetch(url + path, {
    headers: { Authorization: `Bearer ${token}` },
    redirect: "error",
    signal,
  });
  if (response.ok) return (await response.json()) as Answer;
  await response.body?.cancel();
  const refusal = refusalIn(response);
  if (refusal === "foreign-token" || refusal === "revoked") throw new TokenRefused(url, refusal === "revoked");
  if (refusal === "unlisted-token") throw new Error(`${url} signed this proxy token, but its tokens.json lacks it`);
  throw new Error(`${url} answered ${response.status}`);
}

/** `games` are those that the proxy has installed. */
export async function enrol(url: string, token: string, games?: readonly string[]): Promise<Enrolment> {
  const path = `${ENROLMENT_PATH}?protocol=${PROTOCOL_VERSION}${games ? `&games=${games.join()}` : ""}`;
  const enrolment = await ask<Enrolment>(url, path, token, AbortSignal.timeout(ANSWER_MS));
  checkVersion(url, enrolment);
  return enrolment;
}

/** Waits for a version other than `after`, but may come back with the same. */
export async function askDirectory(
  url: string,
  token: string,
  after: string,
  cancelled: AbortSignal,
): Promise<{ version: string; directory: Directory }> {
  const question = new AbortController();
  const abort = (): void => question.abort();
  const timer = setTimeout(abort, DIRECTORY_WAIT_MS + ANSWER_MS / 2);
  cancelled.addEventListener("abort", abort);
  try {
    return await ask(url, `${DIRECTORY_PATH}?after=${encodeURIComponent(after)}`, token, question.signal);
  } finally {
    clearTimeout(timer);
    cancelled.removeEventListener("abort", abort);
  }
}

/** A bare origin, in one spelling. */
export const ProxyUrl = z
  .url({ protocol: /^https?$/ })
  .max(255)
  .transform((text) => new URL(text))
  .refine(({ href, origin }) => href === `${origin}/`)
  .transform(({ origin }) => origin);

/** What a proxy says of itself on joining a room. With neither `url` nor `port`, players reach it by the relay only. */
export const ProxyCard = z.object({
  /** From its enrolment. A join for another run of the world gets 409. */
  world: z.string().max(64),
  /** New with each start of a proxy. It tells one that is reconnecting from a second one with the same token. */
  instance: z.string().max(64),
  rules: Rulebook,
  /** Where players may call its HTTP port, as a bare origin. The world lists it and never calls it. */
  url: ProxyUrl.optional(),
  /** In place of `url`, on the world's own machine: plain HTTP, under the name by which a player found the world. */
  port: z.int().min(1).max(65_535).optional(),
});
export type ProxyCard = z.infer<typeof ProxyCard>;
