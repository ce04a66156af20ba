/** Where a player trades its secret, and the join code if there is one, for tickets, and hears of its sanctions. */
import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import {
  type ListedProxy,
  refuse,
  SANCTIONS_PATH,
  type Sanctions,
  TICKETS_PATH,
  type Tickets,
} from "@nearfield/control";
import { KEY_LIMIT } from "@nearfield/protocol";
import { sourceOf } from "@nearfield/runtime";
import express, { type Request, type Response, type Router } from "express";
import { RateLimiterMemory } from "rate-limiter-flexible";
import { z } from "zod";
import type { BanList } from "./ban-list.ts";
import type { Keyring } from "./keyring.ts";
import { withinRate } from "./public-limits.ts";
import { keyOf } from "./ticket-issuer.ts";

/** Enough for 32 players behind one address to ask three times a second. `duration` is in seconds. */
const REQUESTS_PER_SOURCE = { points: 100, duration: 1 };
const GUESSES_PER_SOURCE = { points: 10, duration: 60 };

const TicketRequest = z.object({
  secret: z.string().min(16).max(KEY_LIMIT),
  code: z.string().default(""),
  after: z.string().optional(),
});

export interface TicketRouterOptions {
  readonly keyring: Keyring;
  readonly bans: BanList;
  readonly joinCode: string | undefined;
  /** Nothing for the world's own bots, to which no rule about addresses applies. */
  addressOf(request: IncomingMessage): string | undefined;
  isUnlimited(address: string): boolean;
  /** The turn that this player last joined with, if the match room remembers one. */
  lastTurnOf(key: string): number | undefined;
  isMuted(key: string): boolean;
  world(): string;
  proxies(request: Request, key: string): ListedProxy[];
}

/** Equal lengths, so that a comparison takes the same time whatever was guessed. */
function hashOf(code: string): Buffer {
  return createHash("sha256").update(code.normalize("NFC")).digest();
}

export function ticketRouter(options: TicketRouterOptions): Router {
  const { keyring, bans, joinCode } = options;
  const requests = new RateLimiterMemory(REQUESTS_PER_SOURCE);
  const guesses = new RateLimiterMemory(GUESSES_PER_SOURCE);
  const expected = joinCode === undefined ? undefined : hashOf(joinCode);

  /** Past the limit even the right code is refused, or the answer would still tell a guesser what it wants. */
  const statusOfCode = async (code: string, source: string): Promise<200 | 401 | 429> => {
    if (!expected) return 200;
    if (code === "") return 401;
    if (!(await withinRate(guesses, source))) return 429;
    if (!timingSafeEqual(hashOf(code), expected)) return 401;
    await guesses.reward(source);
    return 200;
  };

  /** Nothing if it has answered with a refusal. */
  const callOf = async (request: Request, response: Response) => {
    response.set("Cache-Control", "no-store");
    const address = options.addressOf(request);
    const source = address === undefined ? "bots" : sourceOf(address);
    const limited = address !== undefined && !options.isUnlimited(address);
    if (limited && !(await withinRate(requests, source))) return void response.sendStatus(429);
    const asked = TicketRequest.safeParse(request.body).data;
    return asked ? { address, source, asked } : void response.sendStatus(400);
  };

  const body = express.json({ limit: "2kb" });
  const routes = express.Router().post(SANCTIONS_PATH, body, async (request, response) => {
    const call = await callOf(request, response);
    if (!call) return;
    response.json({
      banned: bans.has(call.source),
      muted: options.isMuted(keyOf(call.asked.secret)),
    } satisfies Sanctions);
  });
  return routes.post(TICKETS_PATH, body, async (request, response) => {
    const call = await callOf(request, response);
    if (!call) return;
    const { address, source, asked } = call;
    if (bans.has(source)) return refuse(response, "banned");
    const status = await statusOfCode(asked.code, source);
    if (status === 401) return refuse(response, "code");
    if (status !== 200) return void response.sendStatus(status);

    const key = keyOf(asked.secret);
    const nowMs = Date.now();
    response.json({
      world: options.world(),
      key,
      proxies: options
        .proxies(request, key)
        .map((proxy) => ({ ...proxy, ticket: keyring.tickets.ticket(key, proxy.id, nowMs) })),
      turns: keyring.tickets.turns(options.world(), key, nowMs, {
        address,
        after: asked.after,
        lastShown: options.lastTurnOf(key),
      }),
    } satisfies Tickets);
  });
}
