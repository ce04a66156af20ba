import type { MetricView } from "@nearfield/control/admin-view";
import { METRICS, type MetricName } from "@nearfield/lab";

/** Those of the lab's metrics that a real match can measure, and where. The rest need the simulator's view of all. */
const SOURCES: Partial<Record<MetricName, MetricView["source"]>> = {
  turnDelayMeanMs: "bots",
  turnDelayP99Ms: "bots",
  turnDelayNearMeanMs: "bots",
  turnDelaySameSiteMeanMs: "bots",
  turnDelayLimitMeanMs: "bots",
  turnDelayNearLimitMeanMs: "bots",
  turnsSeen: "bots",
  turnsDroppedShare: "bots",
  pickups: "servers",
  localPickupShare: "servers",
  duplicatePickups: "bots",
  revokedPickups: "bots",
  responseMeanMs: "bots",
  instantPickupShare: "bots",
  clientAuthorityShare: "bots",
  authorityFlipsPerMinute: "bots",
  correctionsPerMinute: "bots",
  correctionMeanTiles: "bots",
  inWallShare: "bots",
  proxyWorldShare: "proxies",
  proxyWorldShareMax: "proxies",
  fastHandoffs: "servers",
  slowHandoffs: "servers",
  kills: "servers",
};

export const LIVE_METRICS: readonly MetricView[] = [
  ...METRICS.flatMap((metric) => {
    const source = SOURCES[metric.name];
    return source ? [{ ...metric, source }] : [];
  }),
  { name: "botSeconds", unit: "s", definition: "The bots' time in play, on which their figures rest", source: "bots" },
  {
    name: "stallMs",
    unit: "ms",
    definition: "The longest wait for the processor in a second, averaged, for the process that waited most",
    source: "machine",
  },
];
