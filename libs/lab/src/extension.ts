import type { Behaviour } from "@nearfield/bots";
import { type Policy, PROXIMITY_POLICY } from "@nearfield/rules";
import { InputError } from "@nearfield/world";
import { z } from "zod";
import { METRICS, type MetricInfo } from "./metrics/catalogue.ts";
import type { TraceEvent } from "./trace.ts";

/** Longer than any run. The wire has no infinity. */
const MAX_LEASE_TICKS = 2 ** 30;

export interface Meter {
  /** Gets every event of the measured time. */
  observe(event: TraceEvent): void;
  /** `null` while there is nothing to go by. */
  value(): number | null;
}

export interface ExtensionMetric extends MetricInfo {
  /** Called once for each experiment, so that no state passes from one to the next. */
  create(): Meter;
}

/** The default export of the module that a scenario names as its `extension`. */
export interface Extension {
  /** What is left out stays as in the built-in policy. */
  readonly policy?: Partial<Policy> | undefined;
  /** A scenario picks one by its `behaviour`. */
  readonly behaviours?: Readonly<Record<string, Behaviour>> | undefined;
  readonly metrics?: readonly ExtensionMetric[] | undefined;
}

const callable = z.custom((value) => typeof value === "function", "expected a function");
const metricName = z
  .string()
  .min(1)
  .refine((name) => METRICS.every((metric) => metric.name !== name), "a built-in metric has this name");

const extensionSchema = z.strictObject({
  policy: z
    .object({ leaseTicks: callable.optional(), winner: callable.optional() })
    .refine(({ leaseTicks, winner }) => leaseTicks ?? winner, "expected leaseTicks or winner")
    .optional(),
  behaviours: z.record(z.string(), callable).optional(),
  metrics: z
    .array(z.object({ name: metricName, unit: z.string(), definition: z.string(), create: callable }))
    .refine((metrics) => new Set(metrics.map(({ name }) => name)).size === metrics.length, "two have the same name")
    .optional(),
});

export function checkExtension(value: unknown): Extension {
  const { error } = extensionSchema.safeParse(value);
  if (!error) return value as Extension;
  const faults = error.issues.map((issue) => `${issue.path.join(".") || "default export"}: ${issue.message}`);
  throw new InputError(faults.join("; "));
}

/** The cores trust their policy, so an extension's answers are checked here. */
export function policyOf(extension: Extension | undefined): Policy {
  const own = extension?.policy;
  if (!own) return PROXIMITY_POLICY;
  const leaseTicks = own.leaseTicks?.bind(own) ?? PROXIMITY_POLICY.leaseTicks;
  const winner = own.winner?.bind(own);
  const policy: Policy = {
    ...PROXIMITY_POLICY,
    leaseTicks(question) {
      const ticks = leaseTicks(question);
      if (typeof ticks === "number" && !Number.isNaN(ticks)) return Math.min(ticks, MAX_LEASE_TICKS);
      throw new InputError(`policy.leaseTicks returned ${ticks}: expected a number of ticks`);
    },
  };
  if (!winner) return policy;
  return {
    ...policy,
    winner(entries) {
      const entry = winner(entries);
      const chosen = entries.find(({ avatar }) => avatar === entry?.avatar);
      if (chosen) return chosen;
      throw new InputError("policy.winner did not return one of its entries");
    },
  };
}
