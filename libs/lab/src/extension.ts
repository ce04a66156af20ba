import type { Behaviour } from "@nearfield/bots";
import { type Policy, PROXIMITY_POLICY } from "@nearfield/rules";
import { InputError } from "@nearfield/world";
import { z } from "zod";
import { METRICS, type MetricInfo } from "./metrics/catalogue.ts";
import type { TraceEvent } from "./trace.ts";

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
    .optional(),
});

export function checkExtension(value: unknown): Extension {
  const { error } = extensionSchema.safeParse(value);
  if (!error) return value as Extension;
  const faults = error.issues.map((issue) => `${issue.path.join(".") || "default export"}: ${issue.message}`);
  throw new InputError(faults.join("; "));
}

export function policyOf(extension: Extension | undefined): Policy {
  const own = extension?.policy;
  return {
    leaseTicks: own?.leaseTicks?.bind(own) ?? PROXIMITY_POLICY.leaseTicks,
    winner: own?.winner?.bind(own) ?? PROXIMITY_POLICY.winner,
  };
}
