import type { ProxyHealth, SpanView } from "@nearfield/control/admin-view";
import { changedCells } from "./cells.ts";

/** Below this, stalls add little beside the delays of a network. */
export const BUSY_STALL_MS = 50;
export const BUSY_SHARE = 0.8;

export function formatFigure(value: number | null | undefined, unit: string): string {
  if (value === null || value === undefined) return "–";
  if (unit === "share") return `${(value * 100).toFixed(1)}%`;
  if (unit === "count") return value.toLocaleString("en");
  if (unit === "1/min") return value.toFixed(1);
  return `${value.toFixed({ tiles: 2, s: 0 }[unit] ?? 1)} ${unit}`;
}

export function formatClock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

export function describeCells(span: SpanView): string {
  return changedCells(span)
    .map((cell) => `${cell}: ${span.authority[cell]}`)
    .join(", ");
}

export function describeNetwork({ network }: SpanView): string {
  const { scenario, delayScale, lastMileMs, extraServerMs, jitterMs, loss } = network;
  return [
    scenario ?? "no scenario",
    delayScale !== 1 && `× ${delayScale}`,
    lastMileMs > 0 && `${lastMileMs} ms last mile`,
    extraServerMs > 0 && `+${extraServerMs} ms`,
    jitterMs > 0 && `${jitterMs} ms jitter`,
    loss > 0 && `${Math.round(loss * 1000) / 10}% loss`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function formatWhole(value: number | null | undefined, unit: "ms" | "MB" | "%"): string {
  if (value === null || value === undefined) return "–";
  return unit === "%"
    ? `${Math.round(value * 100)}%`
    : `${Math.round(unit === "MB" ? value / 2 ** 20 : value)} ${unit}`;
}

export function formatAge(seconds: number): string {
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7200 ? `${Math.floor(seconds / 60)} min` : `${Math.floor(seconds / 3600)} h`;
}

/** Null where no record was sent. */
export function fastShareOf(proxies: readonly ProxyHealth[]): number | null {
  const sum = (path: "fast" | "slow"): number =>
    proxies.reduce((all, { recentRecords }) => all + recentRecords[path], 0);
  return sum("fast") + sum("slow") === 0 ? null : sum("fast") / (sum("fast") + sum("slow"));
}

export function isDown({ state }: ProxyHealth): boolean {
  return state === "away" || state === "silent";
}
