/** How a player asks a world for tickets. It runs in a browser as it does in Node. */
import { refusalIn } from "./refusal.ts";
import type { ListedProxy } from "./world-listing.ts";

export const TICKETS_PATH = "/api/tickets";
export const SANCTIONS_PATH = `${TICKETS_PATH}/sanctions`;
/** A WebSocket offers this subprotocol and then its ticket, since a page can set no header and a URL gets logged. */
export const SOCKET_PROTOCOL = "nearfield";
/** Stands between the ticket and the turn in a join. */
export const TURN_MARK = "~";

const REQUEST_TIMEOUT_MS = 5000;

export interface TicketRequest {
  /** The player's secret, of 16 to 64 characters. */
  readonly secret: string;
  /** The owner's join code, in a world that has one. */
  readonly code?: string | undefined;
  /** The last turn that the player holds. New ones come after it, whatever the clock of the server that gives them. */
  readonly after?: string | undefined;
}

export interface TicketedProxy extends ListedProxy {
  readonly ticket: string;
  /** It would refuse this player for lack of CPU. */
  readonly busy?: boolean;
  /** Its `allow` leaves out the address at which the world sees this player. */
  readonly barred?: boolean;
}

export function busyAmong(proxies: readonly TicketedProxy[]): number[] {
  return proxies.filter(({ busy }) => busy).map(({ id }) => id);
}

export interface ProxyEndpoint {
  /** A proxy's own URL, or its relay's. `/rtc` and `/ws` are under it. */
  readonly url: string;
  readonly ticket: string;
}

/** `POST /api/tickets`. */
export interface Tickets {
  /** The `id` in `world.json`. */
  readonly world: string;
  /** What proxies and rooms know the player by. */
  readonly key: string;
  readonly proxies: readonly TicketedProxy[];
  /** In rising order. Each join shows the next, and the match room refuses one that is older than the last it saw. */
  readonly turns: readonly string[];
}

/** `POST /api/tickets/sanctions`. */
export interface Sanctions {
  readonly banned: boolean;
  readonly muted: boolean;
}

const REFUSALS = {
  code: "The world asks for a join code, and was given none or a wrong one.",
  banned: "This address is banned from the world.",
};

/** Asking again in the same way cannot help. */
export class TicketsRefused extends Error {
  readonly reason: keyof typeof REFUSALS;

  constructor(reason: keyof typeof REFUSALS) {
    super(REFUSALS[reason]);
    this.reason = reason;
  }
}

function post(url: string, request: TicketRequest): Promise<Response> {
  return fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
    redirect: "error",
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  });
}

/** What the world's owner has done to the player with this secret, at this address. */
export async function fetchSanctions(worldUrl: string, secret: string): Promise<Sanctions> {
  const response = await post(worldUrl + SANCTIONS_PATH, { secret });
  if (!response.ok) throw new Error(`${worldUrl} answered ${response.status}`, { cause: response.status });
  return (await response.json()) as Sanctions;
}

export async function fetchTickets(worldUrl: string, request: TicketRequest): Promise<Tickets> {
  const response = await post(worldUrl + TICKETS_PATH, request);
  const refusal = refusalIn(response);
  if (refusal === "code" || refusal === "banned") throw new TicketsRefused(refusal);
  if (!response.ok) throw new Error(`${worldUrl} answered ${response.status}`, { cause: response.status });
  return (await response.json()) as Tickets;
}
