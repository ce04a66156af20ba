import { z } from "zod";

export const MODES = ["server", "client", "hybrid"] as const;
export type Mode = (typeof MODES)[number];

/** `lease` is the own client while it holds a lease, and the server otherwise. */
export const DECIDERS = ["server", "client", "lease"] as const;
/** `edge` is `lease`, and the rivals' proxies decide among themselves where one of them is clearly first. */
export const PICKUP_DECIDERS = [...DECIDERS, "edge"] as const;
/**
 * `victim` is the victim's client; `audited` is the same, with its proxy reporting the hits that it leaves out. `edge`
 * is the victim's proxy. With the last two, the server applies any hit that the proxy leaves out.
 */
export const HIT_JUDGES = ["server", "victim", "audited", "edge"] as const;

export const authoritySchema = z.strictObject({
  movement: z.enum(DECIDERS),
  contact: z.enum(["server", "client"]),
  pickup: z.enum(PICKUP_DECIDERS),
  arrow: z.enum(HIT_JUDGES),
  sword: z.enum(HIT_JUDGES),
  bolt: z.enum(HIT_JUDGES),
  /** Off, every record reaches others through the server, whoever has authority. */
  fastPath: z.boolean(),
  /** Whether an avatar without a lease keeps the fast path. */
  provisional: z.boolean(),
  /** Off, a client walks into walls until the server corrects it, as the first RPGQuest did. */
  predictWalls: z.boolean(),
});

/** One column of the authority table. Score, clock and respawn always belong to the server. */
export type Authority = Readonly<z.infer<typeof authoritySchema>>;

export const AUTHORITY_TABLE: Readonly<Record<Mode, Authority>> = {
  server: {
    movement: "server",
    contact: "server",
    pickup: "server",
    arrow: "server",
    sword: "server",
    bolt: "server",
    fastPath: true,
    provisional: false,
    predictWalls: true,
  },
  client: {
    movement: "client",
    contact: "client",
    pickup: "client",
    arrow: "victim",
    sword: "victim",
    bolt: "victim",
    fastPath: true,
    provisional: false,
    predictWalls: true,
  },
  hybrid: {
    movement: "lease",
    contact: "server",
    pickup: "edge",
    arrow: "edge",
    sword: "edge",
    bolt: "edge",
    fastPath: true,
    provisional: true,
    predictWalls: true,
  },
};

export function authorityOf(mode: Mode, overrides: Partial<Authority> = {}): Authority {
  return { ...AUTHORITY_TABLE[mode], ...overrides };
}

export function clientDecides(decider: Authority["movement"], leased: boolean): boolean {
  return decider === "client" || (decider === "lease" && leased);
}

/** Whoever counts an avatar's hits must count its potions too, or a death would be taken back. */
export function healsAtEdge({ arrow, sword, bolt }: Authority): boolean {
  return arrow !== "server" || sword !== "server" || bolt !== "server";
}

export function takesFastPath(authority: Authority, leased: boolean): boolean {
  return authority.fastPath && (authority.provisional || clientDecides(authority.movement, leased));
}
