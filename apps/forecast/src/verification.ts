/** The model beside real worlds: its errors, and Rokkatan's figure 9. */
import { spreadOf, type Trial } from "@nearfield/bench";
import { type Capacity, capacityOf, demandsOf, type Limits, type Model, scaledCapacityOf } from "@nearfield/capacity";

const MOST_PROXIES_SHOWN = 10;

export interface Row {
  readonly name: string;
  readonly unit: string;
  readonly predicted: number;
  readonly measured: number;
}

export interface Maximum {
  readonly map: string;
  readonly proxies: number;
  readonly forecast: Capacity;
  /** At one proxy, both ways, with the forecast's players. */
  readonly proxyBytesPerS: number;
  /** `reached` if a world of at least this many really ran. Otherwise they are scaled up from its CPU time. */
  readonly measured: { readonly players: number; readonly reached: boolean } | null;
}

export interface Verdict {
  readonly rows: "bandwidth" | "cpu";
  readonly error: "median" | "worst";
  readonly share: number;
  readonly allowed: number;
}

export interface Verification {
  readonly rows: readonly Row[];
  readonly verdicts: readonly Verdict[];
  readonly maxima: readonly Maximum[];
  readonly trials: readonly Trial[];
}

export function errorOf(predicted: number, measured: number): number {
  return (predicted - measured) / measured;
}

/** A replicated world has no region server to forecast. */
function rowsOf({ mapTiles, deployment, predicted, measured }: Trial): Row[] {
  const row = (name: string, unit: string, figure: keyof Trial["measured"]): Row => ({
    name: `${name}-${mapTiles}-${deployment.proxies}`,
    unit,
    predicted: predicted[figure],
    measured: measured[figure],
  });
  return [
    row("bandwidth-proxy", "bytes/s", "proxyBytesPerS"),
    row("cpu-proxy", "cores", "proxyCores"),
    ...(deployment.topology === "regional" ? [row("cpu-server", "cores", "serverCores")] : []),
  ];
}

function verdictsOf(rows: readonly Row[]): Verdict[] {
  const errorsOf = (kind: Verdict["rows"]): number[] =>
    rows
      .filter(({ name }) => name.startsWith(kind))
      .map(({ predicted, measured }) => Math.abs(errorOf(predicted, measured)));
  return [
    { rows: "bandwidth", error: "worst", share: Math.max(...errorsOf("bandwidth")), allowed: 0.07 },
    { rows: "cpu", error: "median", share: spreadOf(errorsOf("cpu")).median, allowed: 0.1 },
    { rows: "cpu", error: "worst", share: Math.max(...errorsOf("cpu")), allowed: 0.2 },
  ];
}

function maximaOf(model: Model, trials: readonly Trial[], limits: Limits): Maximum[] {
  return [...Map.groupBy(trials, ({ map }) => map).values()].flatMap((onMap) =>
    Array.from({ length: MOST_PROXIES_SHOWN }, (_, index) => {
      // The largest session's start places say most of the map.
      const { map, deployment: largest } = onMap.at(-1) as Trial;
      const deployment = { ...largest, proxies: index + 1 };
      const forecast = capacityOf(model, deployment, limits);
      const { proxy } = demandsOf(model, deployment, forecast.players);
      const trial = onMap.find((each) => each.deployment.proxies === deployment.proxies);
      const seen = trial && { ...trial.measured, players: trial.players };
      const most = seen && scaledCapacityOf(model, trial.deployment, seen, limits);
      // A link's limit owes nothing to the measurement.
      const scaled = most?.limitedBy?.resource === "CPU" ? most : undefined;
      return {
        map,
        proxies: deployment.proxies,
        forecast,
        proxyBytesPerS: proxy.inBytesPerS + proxy.outBytesPerS,
        measured: trial && scaled ? { players: scaled.players, reached: scaled.players <= trial.players } : null,
      };
    }),
  );
}

export function verificationOf(model: Model, trials: readonly Trial[], limits: Limits): Verification {
  const rows = trials.flatMap(rowsOf);
  return { rows, verdicts: verdictsOf(rows), maxima: maximaOf(model, trials, limits), trials };
}
