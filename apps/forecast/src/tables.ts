/** A forecast as rows of text, for the terminal, the report and docs/capacity.md. */
import { shown } from "@nearfield/bench";
import { BYTES_PER_MEGABIT, type Model, TERM_NAMES, TERMS } from "@nearfield/capacity";
import type { TextTable } from "@nearfield/reports/tables";
import type { Answer, Question } from "./answers.ts";
import { errorOf, type Verification } from "./verification.ts";
import { growthText, kilobytes, limitText, needText, percent, processesText, whole } from "./wording.ts";

const GROWTH_SHOWN = [100, 1000, 10_000, 100_000];

export interface Forecast extends Partial<Verification> {
  readonly question: Question;
  /** The one that was asked about comes first. */
  readonly models: readonly [Model, ...Model[]];
  readonly answers: readonly Answer[];
}

const deviation = (predicted: number, measured: number): string =>
  `${predicted > measured ? "+" : ""}${percent(errorOf(predicted, measured))}`;

function sizingTables({ question, answers }: Forecast): TextTable[] {
  const { map, players, proxies, servers } = question;
  const where = map === undefined ? growthText(question) : `on ${map}`;
  const [{ topology, demands, uses }] = answers as [Answer];
  const fullest = (part: string): string => {
    const use = uses.find((each) => each.part === part);
    return use ? `${use.resource}, ${percent(use.share)}` : "–";
  };
  return [
    {
      caption: `Forecast: capacity ${where}`,
      head: ["Topology", "With", "Holds", "Runs out first", `${whole(players)} players need`],
      rows: answers.map(({ topology, holds, needs }) => [
        topology,
        processesText(topology, proxies, servers),
        whole(holds.players),
        limitText(holds.limitedBy),
        needText(topology, needs),
      ]),
      nameColumns: 2,
    },
    {
      caption: `Forecast: ${whole(players)} players ${where}, ${topology}, with ${processesText(topology, proxies, servers)}`,
      head: ["Each", "Cores", "In, kB/s", "Out, kB/s", "Fullest, of its limit"],
      rows: Object.entries(demands).map(([part, { cores, inBytesPerS, outBytesPerS }]) => [
        part,
        cores > 0 ? shown(cores) : "–",
        kilobytes(inBytesPerS),
        kilobytes(outBytesPerS),
        fullest(part),
      ]),
      nameColumns: 1,
    },
    {
      caption: `Forecast: what is needed ${growthText(question)}`,
      head: ["Players", ...answers.map(({ topology }) => topology)],
      rows: GROWTH_SHOWN.map((size) => [
        whole(size),
        ...answers.flatMap(({ topology, growth }) =>
          growth.filter((step) => step.players === size).map(({ needs }) => needText(topology, needs)),
        ),
      ]),
      nameColumns: 1,
    },
  ];
}

function termsTable({ models }: Forecast): TextTable {
  const columns = models.flatMap(({ topology, prices }) =>
    topology === "regional"
      ? [
          { name: "Proxy", prices: prices.proxy },
          { name: "Server", prices: prices.server },
        ]
      : [{ name: "Replica", prices: prices.proxy }],
  );
  return {
    caption: "Measured: the terms, in µs of CPU time",
    head: ["Term", "For each", ...columns.map(({ name }) => name)],
    rows: TERM_NAMES.map((name) => {
      const term = TERMS[name];
      const title = "symbol" in term ? `${term.title} (${term.symbol})` : term.title;
      return [title, term.per, ...columns.map(({ prices }) => (prices[name] > 0 ? shown(prices[name]) : "–"))];
    }),
    nameColumns: 2,
  };
}

function linkTable({ models: [{ links }] }: Forecast): TextTable {
  return {
    caption: "Measured: what a player is sent",
    head: ["Others in view", "Packets/s", "Payload, bytes/packet", "Headers and acknowledgements, bytes/packet"],
    rows: links.toClient.map(({ load, messages, payloadBytes, headerBytes }) =>
      [load, messages, payloadBytes / messages, headerBytes / messages].map(shown),
    ),
    nameColumns: 0,
  };
}

function verificationTables({ trials, maxima, verdicts, models: [{ topology }] }: Forecast): TextTable[] {
  if (!trials || !maxima || !verdicts) return [];
  const session = ["Map", "Proxies", "Players"];
  const cpu = topology === "regional" ? (["proxyCores", "serverCores"] as const) : (["proxyCores"] as const);
  return [
    {
      caption: `Table I, ${topology}: bandwidth at one proxy, both ways, in kB/s`,
      head: [...session, "Forecast", "Measured", "Deviation"],
      rows: trials.map(({ map, deployment, players, predicted: { proxyBytesPerS }, measured }) => [
        ...[map, `${deployment.proxies}`, `${players}`],
        ...[proxyBytesPerS, measured.proxyBytesPerS].map(kilobytes),
        deviation(proxyBytesPerS, measured.proxyBytesPerS),
      ]),
      nameColumns: 1,
    },
    {
      caption: `CPU time, ${topology}, as a share of one core`,
      head: [
        ...session,
        ...cpu.flatMap((key) => [`${key === "proxyCores" ? "Proxy" : "Server"}: forecast`, "measured", "deviation"]),
      ],
      rows: trials.map(({ map, deployment, players, predicted, measured }) => [
        ...[map, `${deployment.proxies}`, `${players}`],
        ...cpu.flatMap((key) => [
          percent(predicted[key]),
          percent(measured[key]),
          deviation(predicted[key], measured[key]),
        ]),
      ]),
      nameColumns: 1,
    },
    {
      caption: "Errors",
      head: ["Rows", "Error", "Found", "Allowed", "Verdict"],
      rows: verdicts.map(({ rows, error, share, allowed }) => [
        ...[rows, error, percent(share), percent(allowed)],
        share <= allowed ? "met" : "missed",
      ]),
      nameColumns: 2,
    },
    {
      caption: `Figure 9, ${topology}: the most players`,
      head: ["Map", "Proxies", "Forecast", "Runs out first", "Forecast kB/s at a proxy", "From measured CPU time"],
      rows: maxima.map(({ map, proxies, forecast, proxyBytesPerS, measured }) => [
        ...[map, `${proxies}`, whole(forecast.players), limitText(forecast.limitedBy), kilobytes(proxyBytesPerS)],
        measured ? `${whole(measured.players)}, ${measured.reached ? "reached" : "scaled"}` : "–",
      ]),
      nameColumns: 1,
    },
  ];
}

export function tablesOf(forecast: Forecast): TextTable[] {
  return [...sizingTables(forecast), termsTable(forecast), linkTable(forecast), ...verificationTables(forecast)];
}

export function notesOf({ question: { limits }, models, answers, trials = [] }: Forecast): string[] {
  const links = Object.entries(limits.linkBytesPerS).map(
    ([part, bytes]) => `${shown(bytes / BYTES_PER_MEGABIT)} at a ${part}`,
  );
  const doubted = (what: string, doubts: readonly string[]): string[] =>
    doubts.length > 0 ? [`The ${what} may be distorted: ${[...new Set(doubts)].join("; ")}.`] : [];
  const tooMany = answers.some(({ needs, growth }) => needs.tooMany || growth.some((step) => step.needs.tooMany));
  return [
    `Limits: ${shown(100 * limits.cores)}% of one core for each process; Mbit/s each way, ${links.join(", ")}.`,
    ...(tooMany ? ["(*) is more proxies or servers than one world may have."] : []),
    ...models.flatMap(({ topology, machine, doubts }) => [
      `The ${topology} model was calibrated with walking bots on ${machine}.`,
      ...doubted(`${topology} calibration`, doubts),
    ]),
    ...doubted(
      "verification",
      trials.flatMap(({ doubts }) => doubts),
    ),
  ];
}
