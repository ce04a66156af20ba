import { InputError, MAX_TEAMS } from "@nearfield/world";
import { z } from "zod";
import { authoritySchema, MODES } from "./authority.ts";
import { RULE_NAME_LIMIT } from "./rules.ts";
import { TOPOLOGIES } from "./topology.ts";

export const settingsSchema = z.strictObject({
  /** The name of the game. */
  rules: z.string().min(1).max(RULE_NAME_LIMIT).default("battle"),
  /** The game's own numbers, where they differ from its defaults. */
  tuning: z.record(z.string(), z.unknown()).optional(),
  mode: z.enum(MODES).default("hybrid"),
  /** In a replicated world the proxies are the servers, so `servers`, `owners` and `marginTiles` mean nothing. */
  topology: z.enum(TOPOLOGIES).default("regional"),
  /** Cells that differ from the mode's column. */
  authority: authoritySchema.default({}),
  teams: z.int().min(1).max(MAX_TEAMS).default(2),
  seed: z.int().min(0).max(0xffff_ffff).default(1),
  matchSeconds: z.number().min(1).max(86_400).default(600),
  resultSeconds: z.number().min(1).max(600).default(12),
  startScore: z.int().min(0).max(1_000_000).default(100),
  maxPlayers: z.int().min(1).max(100_000).default(1000),
  tickRate: z.int().min(10).max(60).default(25),
  regionTiles: z.int().min(16).max(256).default(16),
  /** How far to either side of its avatars a proxy subscribes. Above and below it is less, as a view is wide. */
  marginTiles: z.number().min(0).max(4096).default(24),
  servers: z.int().min(1).max(64).default(2),
  /** The server of each region, row by row. Left out, servers own vertical stripes. */
  owners: z.array(z.int().min(0)).optional(),
});

export type Settings = Readonly<z.infer<typeof settingsSchema>>;

/** Later layers win; a key that is `undefined` counts as left out. */
export function resolveSettings(...layers: readonly Partial<Settings>[]): Settings {
  const given = layers.flatMap((layer) => Object.entries(layer)).filter(([, value]) => value !== undefined);
  const result = settingsSchema.safeParse(Object.fromEntries(given));
  if (result.success) return result.data;
  const faults = result.error.issues.map((issue) => `${issue.path.join(".") || "settings"}: ${issue.message}`);
  throw new InputError(faults.join("; "));
}
