import type { AdminView, NetworkDials } from "@nearfield/control/admin-view";

interface Dial {
  readonly name: keyof NetworkDials;
  readonly label: string;
  readonly max: number;
  readonly step: number;
  format(value: number): string;
}

const inMs = (value: number): string => `${value} ms`;

export const DIALS: readonly Dial[] = [
  { name: "delayScale", label: "Distances", max: 4, step: 0.25, format: (value) => `× ${value}` },
  { name: "lastMileMs", label: "Last mile", max: 400, step: 5, format: inMs },
  { name: "extraServerMs", label: "Extra to servers", max: 800, step: 10, format: inMs },
  { name: "jitterMs", label: "Jitter", max: 100, step: 5, format: inMs },
  { name: "loss", label: "Loss", max: 0.3, step: 0.01, format: (value) => `${Math.round(value * 1000) / 10}%` },
];

/** Those that differ from the scenario's own. */
export function changedDials({ network, scenarioNetwork }: AdminView): Partial<NetworkDials> {
  const changed = DIALS.filter(({ name }) => network[name] !== scenarioNetwork[name]);
  return Object.fromEntries(changed.map(({ name }) => [name, network[name]]));
}
