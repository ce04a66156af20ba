import { cellsSchema, SHIPPED_WEAPONS } from "@nearfield/games";
import { authoritySchemaFor, MODES, settingsSchema } from "@nearfield/rules";
import { InputError } from "@nearfield/world";
import { z } from "zod";
import { MAX_MATRIX_SITES } from "./delay-matrix.ts";
import { explain } from "./scenario-faults.ts";
import { SITES } from "./sites.ts";
import { CHEAT_KINDS } from "./workloads/cheats/kinds.ts";
import { ROGUE_KINDS } from "./workloads/rogues/kinds.ts";

const SCENARIO_FORMAT = 1;
const MAX_PROXIES = 64;
const MAX_PLAYERS = 5000;
export const LINK_KINDS = ["lastMile", "peer", "server"] as const;

const FAULTS_SHOWN = 10;
const MAX_SECONDS = 86_400;
const MAX_ROUND_TRIP_MS = 10_000;

const name = z.string().normalize().trim().min(1).max(200);
const path = z.string().min(1).max(4096);
const share = z.number().min(0).max(1);
const seconds = z.number().min(0).max(MAX_SECONDS);
const delayMs = z.number().min(0).max(MAX_ROUND_TRIP_MS);
const perMinute = z.number().min(0).max(600).default(0);

const matrixSchema = z
  .strictObject({
    sites: z.array(name).min(1).max(MAX_MATRIX_SITES),
    roundTripsMs: z.array(z.array(delayMs)),
    credit: z.string().max(1000).optional(),
  })
  .refine(({ sites }) => new Set(sites).size === sites.length, { path: ["sites"], error: "a site is named twice" })
  .refine(({ sites, roundTripsMs }) => [roundTripsMs, ...roundTripsMs].every((row) => row.length === sites.length), {
    path: ["roundTripsMs"],
    error: "expected one row and one column for each site",
  });

/** The part of a network that may change during a run. */
const weather = {
  lastMileMs: delayMs,
  delayScale: z.number().min(0).max(20),
  extraServerMs: delayMs,
  jitterMs: delayMs,
  loss: share,
  burstPackets: z.number().min(1).max(1000),
  duplication: share,
  reordering: share,
  bytesPerS: z.number().min(0).max(1e12),
  impairedLinks: z.array(z.enum(LINK_KINDS)).max(LINK_KINDS.length),
};
const networkChangeSchema = z.strictObject(weather).partial();

const networkSchema = z
  .strictObject({
    matrix: matrixSchema.prefault(SITES),
    /** Left out, the first site. */
    serverSite: name.optional(),
    /** One proxy for each entry. Left out, one at every site. */
    proxySites: z.array(name).min(1).max(MAX_PROXIES).optional(),
    lastMileMs: weather.lastMileMs.default(10),
    delayScale: weather.delayScale.default(1),
    extraServerMs: weather.extraServerMs.default(0),
    jitterMs: weather.jitterMs.default(0),
    loss: weather.loss.default(0),
    burstPackets: weather.burstPackets.default(1),
    duplication: weather.duplication.default(0),
    reordering: weather.reordering.default(0),
    /** Zero is no cap. */
    bytesPerS: weather.bytesPerS.default(0),
    impairedLinks: weather.impairedLinks.default(() => [...LINK_KINDS]),
    driftPpm: z.number().min(0).max(10_000).default(0),
  })
  .superRefine(({ matrix, serverSite, proxySites = [] }, context) => {
    const check = (site: string | undefined, ...path: (string | number)[]): void => {
      if (site === undefined || matrix.sites.includes(site)) return;
      context.addIssue({ code: "custom", path, message: `"${site}" is not one of ${matrix.sites.join(", ")}` });
    };
    check(serverSite, "serverSite");
    for (const [index, site] of proxySites.entries()) check(site, "proxySites", index);
    if (proxySites.length === 0 && matrix.sites.length > MAX_PROXIES) {
      context.addIssue({ code: "custom", path: ["proxySites"], message: `name up to ${MAX_PROXIES} of the sites` });
    }
  });

const { shape } = settingsSchema;
/** Those that a map's header can give have no default here, so that the map's value stands. */
const matchSettingsSchema = settingsSchema.omit({ mode: true, topology: true, authority: true, seed: true }).extend({
  rules: shape.rules.unwrap().optional(),
  teams: shape.teams.unwrap().optional(),
  matchSeconds: shape.matchSeconds.unwrap().optional(),
  startScore: shape.startScore.unwrap().optional(),
});

const faultsSchema = z.strictObject({
  partitionsPerMinute: perMinute,
  partitionSeconds: z.number().min(0.1).max(600).default(4),
  switchesPerMinute: perMinute,
  departuresPerMinute: perMinute,
  /** Of the match room and the region servers. With either of these two, the rooms keep journals. */
  roomCrashesPerMinute: perMinute,
  storeOutagesPerMinute: perMinute,
  proxyCrashesPerMinute: perMinute,
  /** Records that a proxy sends a region server with a false position. */
  forgeriesPerMinute: perMinute.unwrap().optional(),
});

const changeSchema = z.strictObject({
  atSeconds: seconds,
  mode: z.enum(MODES).optional(),
  authority: cellsSchema.optional(),
  network: networkChangeSchema.optional(),
});

const scenarioSchema = z
  .strictObject({
    format: z.literal(SCENARIO_FORMAT, `this version reads format ${SCENARIO_FORMAT}`).default(SCENARIO_FORMAT),
    name: name.default("unnamed"),
    description: z.string().max(2000).default(""),
    seed: shape.seed,
    mode: shape.mode,
    authority: cellsSchema.default({}),
    variants: z.record(name, z.strictObject({ mode: z.enum(MODES), authority: cellsSchema.default({}) })).default({}),
    /** One of `variants`, whose mode and cells then take the place of `mode`. */
    variant: name.optional(),
    topology: shape.topology,
    workload: z.enum(["play", "race", "figure-2"]).default("play"),
    /** Only `play` takes a map. The other workloads draw their own. */
    map: path.optional(),
    arenaTiles: z.int().min(16).max(2048).optional(),
    extension: path.optional(),
    behaviour: name.default("player"),
    players: z.int().min(1).max(MAX_PLAYERS).default(16),
    /** How many cheating bots of each kind join the `players`. */
    cheats: z.partialRecord(z.enum(CHEAT_KINDS), z.int().min(0).max(100)).optional(),
    /** Which proxy, counted from 0, plays each trick. */
    rogues: z.partialRecord(z.enum(ROGUE_KINDS), z.int().min(0).max(MAX_PROXIES)).optional(),
    trials: z.int().min(1).max(4000).optional(),
    warmupSeconds: seconds.default(10),
    seconds: seconds.min(1).default(60),
    quietSeconds: seconds.refine((span) => span === 0 || span >= 4, "expected 0, or 4 or more").default(0),
    settings: matchSettingsSchema.prefault({}),
    network: networkSchema.prefault({}),
    faults: faultsSchema.prefault({}),
    schedule: z.array(changeSchema).max(1000).default([]),
  })
  .superRefine((scenario, context) => {
    const { workload, variant, variants, players, settings } = scenario;
    const refuse = (message: string, ...path: (string | number)[]): void =>
      context.addIssue({ code: "custom", path, message });
    if (variant !== undefined && !Object.hasOwn(variants, variant)) {
      refuse(`"${variant}" is not among the variants (${Object.keys(variants).join(", ") || "none"})`, "variant");
    }
    for (const key of ["map", "arenaTiles"] as const) {
      if (workload !== "play" && scenario[key] !== undefined) refuse(`${workload} draws its own map`, key);
    }
    if (workload !== "race" && scenario.trials !== undefined) refuse("only a race has trials", "trials");
    if (workload !== "play" && scenario.cheats) refuse(`${workload} scripts its own players`, "cheats");
    if (workload !== "play" && scenario.rogues) refuse(`${workload} has only honest proxies`, "rogues");
    if (workload !== "play" && scenario.behaviour !== "player")
      refuse(`${workload} scripts its own players`, "behaviour");
    if (scenario.topology === "replicated") {
      if (workload === "figure-2") refuse("figure-2 is about regions, so it is regional only", "topology");
      for (const key of ["roomCrashesPerMinute", "storeOutagesPerMinute"] as const) {
        if (scenario.faults[key] > 0) refuse("a replicated world has no cluster", "faults", key);
      }
    }
    const everyone = Object.values(scenario.cheats ?? {}).reduce((sum, count) => sum + count, players);
    if (everyone > settings.maxPlayers) refuse(`more than settings.maxPlayers (${settings.maxPlayers})`, "players");
    for (const [index, { atSeconds }] of scenario.schedule.entries()) {
      if (atSeconds > scenario.seconds) refuse("after the end of the run", "schedule", index, "atSeconds");
    }
  })
  .transform((scenario) => (scenario.workload === "play" ? { ...scenario, map: scenario.map ?? "meadow" } : scenario));

export type Scenario = z.infer<typeof scenarioSchema>;
export type ScenarioNetwork = Scenario["network"];
export type NetworkChange = z.infer<typeof networkChangeSchema>;

/** The keys of each section, which an override may name without the section. */
export const SECTION_KEYS: Readonly<Record<string, readonly string[]>> = {
  network: Object.keys(networkSchema.shape),
  settings: Object.keys(matchSettingsSchema.shape),
  authority: Object.keys(authoritySchemaFor(SHIPPED_WEAPONS).shape),
  faults: Object.keys(faultsSchema.shape),
};

const KNOWN_KEYS = [
  ...Object.keys(scenarioSchema.in.shape),
  ...Object.entries(SECTION_KEYS).flatMap(([section, keys]) => keys.map((key) => `${section}.${key}`)),
];

function parse<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value, { reportInput: true });
  // Through JSON, so that the result shares nothing with its input and is exactly what a saved copy reads back as.
  if (result.success) return JSON.parse(JSON.stringify(result.data));
  const faults = result.error.issues.flatMap((issue) => explain(issue, KNOWN_KEYS));
  throw new InputError(faults.slice(0, FAULTS_SHOWN).join("; "));
}

/** Checks a scenario and fills in its defaults. The result is plain JSON, and parses to itself. */
export function parseScenario(value: unknown): Scenario {
  return parse(scenarioSchema, value);
}

export function changeNetwork(network: ScenarioNetwork, change: NetworkChange): ScenarioNetwork {
  return { ...network, ...parse(networkChangeSchema, change) };
}
