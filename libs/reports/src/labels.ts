/** Axis labels from the names of metrics and parameters, which end in their units. */
import type { MetricInfo } from "@nearfield/lab";

const UNITS = { BytesPerS: "B/s", Ms: "ms", Tiles: "tiles", Seconds: "s", PerMinute: "1/min", Ppm: "ppm" };

/** Where the name alone would not do in a paper. */
const PARAMETERS = new Map([
  ["network.loss", "Packet loss (share)"],
  ["network.duplication", "Packets duplicated (share)"],
  ["network.reordering", "Packets reordered (share)"],
  ["network.delayScale", "Factor on the delay matrix"],
  ["network.extraServerMs", "Added round trip to the server (ms)"],
  ["network.lastMileMs", "Last-mile round trip (ms)"],
  ["network.bytesPerS", "Bandwidth cap (B/s)"],
  ["settings.tickRate", "Tick rate (1/s)"],
]);

function wordsOf(name: string): string {
  const words = name.replace(/(?<=[a-z])[A-Z]\d*/g, (start) => ` ${start.length > 1 ? start : start.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** "turnDelayP99Ms" in ms becomes "Turn delay P99" and " (ms)". */
export function metricLabel({ name, unit }: MetricInfo): { title: string; suffix: string } {
  const title = wordsOf(name.replace(/(Mean)?(Ms|Tiles|PerS|PerMinute)$/, ""));
  return { title, suffix: unit === "" || title.endsWith(` ${unit}`) ? "" : ` (${unit})` };
}

export function parameterLabel(key: string): string {
  const name = key.slice(key.lastIndexOf(".") + 1);
  const [ending, unit] = Object.entries(UNITS).find(([each]) => name.endsWith(each)) ?? [];
  return PARAMETERS.get(key) ?? (ending ? `${wordsOf(name.slice(0, -ending.length))} (${unit})` : wordsOf(name));
}
