import { createGame } from "@nearfield/games";

const ROWS = [
  "........................",
  ".1......................",
  "........................",
  "..........T.............",
  "..........T....F........",
  "..........~.............",
  "..........~.............",
  "........................",
  "......................2.",
  "........................",
];

export const yard = createGame({ mapName: "yard", mapText: `format: 1\nmap\n${ROWS.join("\n")}`, settings: {} });

export const heading = (value) => ({ kind: "heading", heading: value });

export function record(fields) {
  return { seq: 0, epoch: 0, life: 0, tick: 100, x: 6.5, y: 7.5, intent: { kind: "stop" }, ...fields };
}
