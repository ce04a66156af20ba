import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checkMap, InputError, MapError, parseMap, parsePathQueries } from "../src/index.ts";

const SAMPLE = `# A comment
format: 1
name: Côte 東
rules: battle
teams: 2
matchSeconds: 90
startScore: 0
map
2=F=1
T~#P$
S....
`;
const MOVING_AI = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";

describe("parseMap", () => {
  it("reads terrain, markers and settings", () => {
    expect(parseMap(SAMPLE)).toEqual({
      name: "Côte 東",
      width: 5,
      height: 3,
      terrain: Uint8Array.of(0, 1, 1, 1, 0, 2, 3, 4, 0, 0, 0, 0, 0, 0, 0),
      bases: [
        { x: 4.5, y: 0.5 },
        { x: 0.5, y: 0.5 },
      ],
      flags: [{ x: 2.5, y: 0.5 }],
      potions: [{ x: 3.5, y: 1.5 }],
      treasures: [{ x: 4.5, y: 1.5 }],
      spawns: [{ x: 0.5, y: 2.5 }],
      settings: { rules: "battle", teams: 2, matchSeconds: 90, startScore: 0 },
    });
  });

  it("reads a Moving AI map, in which S is swamp", () => {
    const map = parseMap(MOVING_AI, "arena");
    expect(map).toMatchObject({ name: "arena", terrain: Uint8Array.of(0, 0, 0, 4, 4, 2, 3, 0), spawns: [] });
    expect(map.settings).toStrictEqual({});
  });

  it.each<[string, (text: string) => string]>([
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["CR", (text) => text.replaceAll("\n", "\r")],
    ["a byte-order mark", (text) => `\uFEFF${text}`],
    ["white space round lines", (text) => text.replaceAll("\n", " \t\n  ")],
    ["blank lines", (text) => `\n${text.replaceAll("\n", "\n\n")}`],
    ["no last line end", (text) => text.trimEnd()],
    ["upper-case keys", (text) => text.replace(/^[a-z]\w+/gm, (key) => key.toUpperCase())],
    ["comments after values", (text) => text.replace(/^[a-z]\w+\b.*/gm, "$&  # a remark")],
    ["quoted values", (text) => text.replace(/^(\w+:? )(.+)/gm, '$1"$2" #remark')],
    ["other spellings", (text) => text.replace("matchSeconds:", "match_seconds =").replace("map\n", "Map:\n")],
  ])("loads the same with %s", (_, resave) => {
    for (const text of [SAMPLE, MOVING_AI]) expect(parseMap(resave(text))).toEqual(parseMap(text));
  });

  it.each([
    ["T~#P$", "T~?P$", 'line 10, column 3: unknown tile "?"'],
    ["T~#P$", "\n  T~\u200bP$", 'line 11, column 5: unknown tile "\\u{200b}"'],
    ["T~#P$", "T~#", "line 10, column 4: this row has 3 tiles, but the map is 5 wide"],
    ["S....", "S….", 'line 11, column 2: unknown tile "…"'],
    ["S....", "S..1.", "line 11, column 4: base 1 appears twice"],
    ["2=F", "3=F", "line 9, column 1: there is a base 3 but no base 2"],
    ["teams: 2", "teams: 17", "line 5, column 8: teams must be a whole number from 1 to 16"],
    ["Score: 0", "Score: 1.000", "line 7, column 13: startScore must be a whole number"],
    ["teams: 2", "taems: 2", 'line 5, column 1: unknown key "taems"'],
    ["teams: 2", "name: again", "line 5, column 1: name is already set on line 3"],
    ["teams: 2", "height: 4", "line 11, column 1: the grid ends after 3 rows"],
    ["teams: 2", "height: 2", "line 11, column 1: the grid goes on past its height"],
    ["teams: 2", "width: 99999", "line 5, column 8: width must be a whole number from 1 to 2048"],
    ["battle", "chess", "line 4, column 8: rules must be battle or treasure"],
    ["format: 1", "format: 2", "line 2, column 9: format must be 1"],
    ["format: 1", "", 'line 8, column 1: the header needs "format: 1"'],
    ["map\n", "", 'line 8, column 1: expected "key: value", or "map" before the grid'],
  ])("locates the fault when %j becomes %j", (good, bad, message) => {
    const parse = () => parseMap(SAMPLE.replace(good, bad).replaceAll("\n", "\r\n"));
    expect(parse).toThrow(MapError);
    expect(parse).toThrow(message);
  });

  it.each([
    ["Arena #2", "Arena #2"],
    ["'Arena # 2' # the second", "Arena # 2"],
    ['"Old" Keep', '"Old" Keep'],
  ])("reads the name %s as %s", (written, name) => {
    expect(parseMap(`format: 1#now\nname: ${written}\nmap\n.`).name).toBe(name);
  });

  it("holds to its limits", () => {
    const grid = (rows: string) => () => parseMap(`format: 1\nmap\n${rows}`);
    expect(grid(".".repeat(2048))().width).toBe(2048);
    expect(grid(".".repeat(2049))).toThrow("line 3, column 2049: the map is too large");
    expect(grid(".\n".repeat(2049))).toThrow("line 2051, column 1: the map is too large");
    expect(grid(" ".repeat(9_000_000))).toThrow("too large");
    expect(grid("F".repeat(65))).toThrow("column 65: a map holds at most 64 flags");
  });

  it("answers damaged text with a whole map or an InputError", () => {
    const property = fc.property(fc.nat(SAMPLE.length), fc.nat(20), fc.string({ unit: "binary" }), (at, cut, junk) => {
      try {
        const map = parseMap(SAMPLE.slice(0, at) + junk + SAMPLE.slice(at + cut));
        return map.terrain.length === map.width * map.height;
      } catch (error) {
        return error instanceof InputError;
      }
    });
    fc.assert(property, { seed: 7, numRuns: 1000 });
  });
});

describe("checkMap", () => {
  it("locates what cannot be reached from the bases, even on a larger island", () => {
    expect(checkMap("format: 1\nmap\n\n12#.F\n  ##...\n")).toMatchObject({
      walkableTiles: 7,
      reachableTiles: 2,
      problems: [{ line: 4, column: 5, message: "this flag is unreachable" }],
    });
  });

  it("reports a map on which no match could start for lack of room", () => {
    expect(checkMap("format: 1\nmap\n1F2\n").problems).toEqual([
      { line: 3, column: 1, message: "too few connected tiles for a match" },
    ]);
  });
});

describe("parsePathQueries", () => {
  const map = parseMap(MOVING_AI);

  it("reads rows split by tabs or spaces", () => {
    const query = { from: { x: 0.5, y: 0.5 }, to: { x: 2.5, y: 1.5 }, length: 2.5 };
    const text = "Version 1.0\r\n0\tmy maps/a.map\t4\t2\t0\t0\t2\t1\t2.5\r\n\r\n0 a.map 4 2 0 0 2 1 2.5";
    expect(parsePathQueries(text, map)).toEqual([query, query]);
  });

  it.each([
    ["0 a 4 2 0 0 2 1 2", 'starts with "version 1"'],
    ["version 1\n0 a 4 2 0 0", "line 2, column 1: expected the 9 columns"],
    ["version 1\n0 a 8 8 0 0 2 1 2", "line 2, column 5: this row is for a 8×8 map"],
    ["version 1\n0 a 4 2 0 0 4 1 2", "line 2, column 13: goalX must be a whole number from 0 to 3"],
  ])("refuses %j", (text, message) => {
    expect(() => parsePathQueries(text, map)).toThrow(message);
  });
});
