import { InputError } from "@nearfield/world";
import { expect, test } from "vitest";
import { MAX_MATRIX_SITES, MAX_MATRIX_TEXT_LENGTH, parseDelayMatrix } from "../src/delay-matrix.ts";

const EXPECTED = {
  sites: ["Oslo", "São Paulo", "Lima"],
  roundTripsMs: [
    [0, 210.5, 190],
    [210.5, 0, 61],
    [190, 61, 0],
  ],
};

test.each(
  Object.entries({
    plain: ",Oslo,São Paulo,Lima\nOslo,0,210.5,190\nSão Paulo,210.5,0,61\nLima,190,61,0\n",
    "a BOM, CRLF and quotes":
      '\ufeff"From","Oslo","São Paulo","Lima"\r\n"Oslo",0,"210,5",190\r\n"São Paulo","210,5",0,61\r\nLima,190,61,0',
    "a title, semicolons and decimal commas":
      "Round trips, by site\n;Oslo;São Paulo;Lima\nOslo;0,0;210,5;190,0\nSão Paulo;210,5;0,0;61,0\nLima;190,0;61,0;0,0",
    "tabs and units":
      "\tOslo (ms)\tSão Paulo (ms)\tLima (ms)\nOslo\t0 ms\t210.5ms\t190\u00a0ms\nSão Paulo\t210.5\t0\t61\nLima\t190\t61\t0",
    "empty rows and columns, and a note":
      "Delays,,,,,\n,,,,,\n,,Oslo,,São Paulo,Lima\n,Oslo,0,,210.5,190\n\n,São Paulo,210.5,,0,61\n,Lima,190,,61,0\nSource: ping",
    "rows in another order and case":
      ",Oslo,São Paulo,Lima\nLIMA,190,61,0\n oslo ,0,210.5,190\nsa\u0303o paulo,210.5,0,61",
    "an empty diagonal": ",Oslo,São Paulo,Lima\nOslo,,210.5,190\nSão Paulo,210.5,-,61\nLima,190,61,N/A",
    "the upper triangle": ",Oslo,São Paulo,Lima\nOslo,,210.5,190\nSão Paulo,,,61\nLima,,,",
    "the lower triangle": ",Oslo,São Paulo,Lima\nOslo\nSão Paulo,210.5\nLima,190,61",
    "zeros below the diagonal": ",Oslo,São Paulo,Lima\nOslo,0,210.5,190\nSão Paulo,0,0,61\nLima,0,0,0",
    "zeros above the diagonal": ",Oslo,São Paulo,Lima\nOslo,0,0,0\nSão Paulo,210.5,0,0\nLima,190,61,0",
    "a column of remarks":
      ",Oslo,São Paulo,Lima,Remarks\nOslo,0,210.5,190,wired\nSão Paulo,210.5,0,61,\nLima,190,61,0,",
    "no corner cell": "Oslo,São Paulo,Lima\nOslo,0,210.5,190\nSão Paulo,210.5,0,61\nLima,190,61,0",
    "R's write.table": '"Oslo" "São Paulo" "Lima"\n"Oslo" NA 210.5 190\n"São Paulo" 210.5 NA 61\n"Lima" 190 61 NA\n',
    "R's names of columns, and decimal commas":
      '"Oslo" "São.Paulo" "Lima"\n"Oslo" 0 210,5 190\n"São Paulo" 210,5 0 61\n"Lima" 190 61 0\n',
    "columns lined up with spaces":
      '         Oslo "São Paulo" Lima\nOslo        0 210.5  190\n"São Paulo" 210.5 0   61\nLima      190    61    0 ',
    "each pair once": "from,to,rtt_ms\nOslo,São Paulo,210.5\nOslo,Lima,190\nlima,São Paulo,61\n",
    "pairs in seconds, among other columns":
      "Pings\nloss;Source;Destination;RTT (s);jitter_ms\n0;Oslo;São Paulo;0,2105;1\n0;Oslo;Lima;0,19;1\n0;Lima;São Paulo;0,061;2\nBy ping",
    "pairs that R numbered":
      '"Var1" "Var2" "value"\n"1" "Oslo" "São Paulo" 210.5\n"2" "Oslo" "Lima" 190\n"3" "Lima" "São Paulo" 61',
    "pairs with a column of units":
      "from,to,one_way,unit\nOslo,São Paulo,105250,us\nOslo,Lima,95000,us\nLima,São Paulo,30500,us",
  }),
)("reads a table with %s", (_, text) => {
  expect(parseDelayMatrix(text)).toEqual(EXPECTED);
});

const LABELS: [label: string, written: string][] = [
  ...[
    "RTT (s)",
    "RTT(s)",
    "RTT（s）",
    "rtt_s",
    "RTT_S",
    "RTT [sec]",
    "RTT / s",
    "Seconds",
    "rttSeconds",
    "Latenz in Sekunden",
  ],
  `Median of all the round trips that were measured between the two sites during the last week, in seconds`,
]
  .map((label): [string, string] => [label, "0.073"])
  .concat(
    ["RTT (µs)", "RTT (μs)", "rtt_us", "latency in microseconds", "Ping (median, usec)"].map((label) => [
      label,
      "73000",
    ]),
    ["One-way delay", "OWD (ms)", "one_way_ms", "RTT/2", "Half the round trip"].map((label) => [label, "36.5"]),
    [
      ["RTT (ns)", "73000000"],
      ["One-way latency (s)", "0.0365"],
      ["RTT (s)", "73 ms"],
      ["RTT", "0.073 s"],
    ],
    [
      "Site(s)",
      "Azure's latency in US regions",
      "Latency from us-east-1",
      "MS Azure, second run",
      "RTT (min)",
      "Pings every 30 seconds, 0% loss",
      "RTT in ms, sampled every few seconds",
      "Long distance latency, 10x10",
      "From / To",
    ].map((label) => [label, "73"]),
  );

test.each(LABELS)("under %j, %s is a round trip of 73 ms", (label, written) => {
  const body = `\nA,0,${written}\nB,${written},0`;
  for (const text of [`"${label}",A,B${body}`, `${label}\n,A,B${body}`, `from,to,"${label}"\nA,B,${written}`]) {
    expect(parseDelayMatrix(text).roundTripsMs.flat(), text).toEqual([0, 73, 73, 0]);
  }
});

test.each([
  ",A (s),B (s)\nA,0,0.073\nB,0.073,0",
  ",A (us),B (us)\nA,0,73000\nB,73000,0",
  ",A (one-way),B (one-way)\nA (one-way),0,36.5\nB (one-way),36.5,0",
  ",A,B\nA,0,0.073\nB,0.073,0\nAll values in seconds.",
  "RTT,A,B\nA,0,73\nB,73,0\nHalve them for the one-way delay.",
  "Delay in seconds\nA B\nA 0 0.073\nB 0.073 0",
  'RTT (µs),A,B\nA,0,"73,000"\nB,"73,000.0",0',
  "RTT (ns);A;B\nA;0;73.000.000\nB;73 000 000;0",
])("%j has a round trip of 73 ms", (text) => {
  expect(parseDelayMatrix(text)).toEqual({
    sites: ["A", "B"],
    roundTripsMs: [
      [0, 73],
      [73, 0],
    ],
  });
});

test.each([
  ["RTT (ticks)", '"ticks" is not a unit that can be read'],
  ["Delay in minutes", '"minutes" is not a unit that can be read'],
  ["Jitter (ms)", '"Jitter" is not a delay'],
  ["RTT stddev", '"RTT stddev" is not a delay'],
  ["Distance (km)", '"Distance" is not a delay'],
  ["RTT (US)", '"US" may be the unit or not'],
  ["RTT (0.1 ms)", '"ms" may be the unit or not'],
  ["RTT in tenths of ms", '"tenths" scales the numbers'],
  ["RTT (s) in ms", '"ms" disagrees with "s" on line 1'],
  ["One-way or RTT", '"One-way" disagrees with "RTT" on line 1'],
  ["Twice the one-way delay", '"one-way" may describe the numbers or not'],
])("refuses a table headed %j by name", (label, message) => {
  for (const top of [`${label},A,B`, `${label}\n,A,B`]) {
    expect(() => parseDelayMatrix(`${top}\nA,0,7\nB,7,0`)).toThrow(`line 1: ${message}`);
  }
});

test.each([
  ["Site A", "Site B"],
  ["Ashburn (US)", "Halifax (NS)"],
])("%s and %s are names of sites", (first, second) => {
  expect(parseDelayMatrix(`site,${first},${second}\n${first},0,7\n${second},8,0`)).toEqual({
    sites: [first, second],
    roundTripsMs: [
      [0, 7],
      [8, 0],
    ],
  });
});

test("keeps the two directions apart, and takes numbers as names", () => {
  expect(parseDelayMatrix(",1,2\n1,0,2\n2,1,0")).toEqual({
    sites: ["1", "2"],
    roundTripsMs: [
      [0, 2],
      [1, 0],
    ],
  });
});

test.each([
  [";A;B\nA;0;1,234\nB;7,5;0", 1.234],
  [";A;B\nA;0;1.234\nB;7,5;0", 1234],
  [',A,B\nA,0,"1,234"\nB,7.5,0', 1234],
  [",A,B\nA,0,1.234\nB,7,0", 1.234],
  [";A;B\nA;0;1 234,5\nB;7;0", 1234.5],
])("the rest of %j settles what a mark means", (text, delayMs) => {
  expect(parseDelayMatrix(text).roundTripsMs[0]?.[1]).toBe(delayMs);
});

test.each([
  [";A;B\nA;0;1,234\nB;7;0", /line 2: "1,234" under B may be 1234 ms or about 1 ms/],
  ['"A\ntitle"\n\n,A,B\nA,0,-5\nB,7,0', /line 5: "-5" under B is not a delay/],
  [",A,B\nA,0,7 km\nB,7,0", /line 2: "7 km" under B is not a delay/],
  ["RTT (s),A,B\nA,0,73\nB,7,0", /line 2: "73" under B is over the limit: it makes a round trip of 73000 ms/],
  ['RTT (µs),A,B\nA,0,"73,000"\nB,7,0', /line 2: "73,000" under B may be 73000 µs or about 73 µs/],
  [",A (s),B (ms)\nA,0,7\nB,7,0", /line 1: "m?s" disagrees with "m?s"/],
  [",A (us),B\nA (us),0,7\nB,7,0", /line 2: "A \(us\)" may end in a unit or a place/],
  [",A,B\nA,0,7\nB,7,0\nHalve for one-way", /line 4: "one-way" may describe the numbers or not/],
  ["from,to,rtt\nA,B,7\na,b,8", /line 3: a to b is already given, on line 2/],
  ["from,to,rtt\nA,B,7\nA,C,8", /line 2: there is no round trip from B to C/],
  ["from,to,rtt\nA,B,7\nA,C,\nB,C,", /line 2: there is no round trip from A to C/],
  ["from,to,rtt\nA,B,7,5", /line 2: "5" is under no heading/],
  ["from,to,rtt\nA,B,7\nA,C,timeout", /line 3: "timeout" under rtt is not a delay/],
  ["from,to,rtt_min,rtt_avg\nA,B,7,8", /line 1: the delays may be under "rtt_min" or "rtt_avg"/],
  [",A,B\nA,0,1e9\nB,7,0", /line 2: "1e9" under B is over the limit/],
  [",A,B\nA,0,7,5\nB,7,0", /line 2: "5" is under no site/],
  [",A,B\nA,0,7\nC,7,0", /line 3: "C" is not one of the sites named on line 1/],
  [",A,B\nA,0,7\nB,7,0\na,0,8", /line 4: "a" already has a row, on line 2/],
  [",A,B,b\nA,0,7,7\nB,7,0,0", /line 1: "b" names two columns/],
  [",A,B,C\nA,0,7,8\nB,7,0,9", /line 1: "C" has a column but no row/],
  [",A,B,C\nA,0,7,8\nB,7,0,\nC,8,9,0", /line 3: there is no round trip from B to C/],
  [',A,B\nA,0,7\nB,"7,0', /line 3: Quoted field unterminated/],
  ["0,10,20\n10,0,30\n20,30,0", /line 1: these are round trips with no names/],
  ["A,B,C\n-,10,20\n10,-,30\n20,30,-", /line 2: these are round trips with no names/],
  ["", /names the rows below it/],
  ["PK\u0003\u0004\u0000", /not UTF-8 text/],
])("refuses %j and says why", (text, message) => {
  expect(() => parseDelayMatrix(text)).toThrow(InputError);
  expect(() => parseDelayMatrix(text)).toThrow(message);
});

test("reads up to its limits, and names the one that is passed", () => {
  const table = (size: number): string => {
    const names = Array.from({ length: size }, (_, index) => `s${index}`);
    return [`,${names}`, ...names.map((name) => `${name}${",5".repeat(size)}`)].join("\n");
  };
  expect(parseDelayMatrix(table(MAX_MATRIX_SITES)).sites).toHaveLength(MAX_MATRIX_SITES);
  expect(() => parseDelayMatrix(table(MAX_MATRIX_SITES + 1))).toThrow(/the limit is 256/);
  expect(() => parseDelayMatrix(" ".repeat(MAX_MATRIX_TEXT_LENGTH + 1))).toThrow(/over 1 MiB/);
});
