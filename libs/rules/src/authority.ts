import { z } from "zod";
import type { Weapon } from "./rules.ts";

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

const cellsSchema = z.strictObject({
  movement: z.enum(DECIDERS),
  contact: z.enum(["server", "client"]),
  pickup: z.enum(PICKUP_DECIDERS),

  /** Off, every record reaches others through the server, whoever has authority. */
  fastPath: z.boolean(),
  /** Whether an avatar without a lease keeps the fast path. */
  provisional: z.boolean(),
  /** Off, a client walks into walls until the server corrects it, as the first RPGQuest did. */
  predictWalls: z.boolean(),
});

export type HitJudge = (typeof HIT_JUDGES)[number];
type Cells = Readonly<z.infer<typeof cellsSchema>>;

/**
 * One column of the authority table, with a cell for each weapon. Score, clock and respawn always belong to the server.
 */
export type Authority = Cells & { readonly [weapon: string]: string | boolean | undefined };

/** Any cells of a column. Only a game can tell whether the others are its weapons. */
export const authoritySchema = cellsSchema.partial().catchall(z.enum(HIT_JUDGES)) as z.ZodType<Partial<Authority>>;

export function authoritySchemaFor(weapons: readonly string[]): z.ZodType<Partial<Authority>> & z.ZodObject {
  const judges = Object.fromEntries(weapons.map((weapon) => [weapon, z.enum(HIT_JUDGES)]));
  return cellsSchema.extend(judges).partial() as ReturnType<typeof authoritySchemaFor>;
}

/** A game. */
type Armed = { readonly weapons: readonly Weapon[] };

export const COLUMNS: Readonly<Record<Mode, Cells & { readonly hits: HitJudge }>> = {
  server: {
    movement: "server",
    contact: "server",
    pickup: "server",
    hits: "server",
    fastPath: true,
    provisional: false,
    predictWalls: true,
  },
  client: {
    movement: "client",
    contact: "client",
    pickup: "client",
    hits: "victim",
    fastPath: true,
    provisional: false,
    predictWalls: true,
  },
  hybrid: {
    movement: "lease",
    contact: "server",
    pickup: "edge",
    hits: "edge",
    fastPath: true,
    provisional: true,
    predictWalls: true,
  },
};

export function authorityOf({ weapons }: Armed, mode: Mode, overrides: Partial<Authority> = {}): Authority {
  const { movement, contact, pickup, hits, ...paths } = COLUMNS[mode];
  const judges = Object.fromEntries(weapons.map(({ name }) => [name, hits]));
  return { movement, contact, pickup, ...judges, ...paths, ...overrides };
}

export function judgeOf(authority: Authority, { name }: Weapon): HitJudge {
  return (authority[name] as HitJudge | undefined) ?? "server";
}

export function clientDecides(decider: Authority["movement"], leased: boolean): boolean {
  return decider === "client" || (decider === "lease" && leased);
}

/** Whoever counts an avatar's hits must count its abilities too, or a death would be taken back. */
export function actsAtEdge({ weapons }: Armed, authority: Authority): boolean {
  return weapons.some((weapon) => judgeOf(authority, weapon) !== "server");
}

export function takesFastPath(authority: Authority, leased: boolean): boolean {
  return authority.fastPath && (authority.provisional || clientDecides(authority.movement, leased));
}
