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
  }),
)("reads a table with %s", (_, text) => {
  expect(parseDelayMatrix(text)).toEqual(EXPECTED);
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
  ['"A\ntitle"\n\n,A,B\nA,0,-5\nB,7,0', /line 5: "-5" under B is not a round trip/],
  [",A,B\nA,0,0.07 s\nB,7,0", /line 2: "0.07 s" under B is not a round trip/],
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
