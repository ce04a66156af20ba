import type { Mode } from "@nearfield/rules";

export interface ModeLook {
  readonly title: string;
  readonly colour: string;
  /** Curves that coincide stay apart, with or without colour. */
  readonly dashes: string;
  readonly widthPx: number;
}

export const MODE_LOOKS: Readonly<Record<Mode, ModeLook>> = {
  server: {
    title: "Server authority",
    colour: "#ff9d4d",
    dashes: "10 5",
    widthPx: 2.5,
  },
  client: {
    title: "Client authority",
    colour: "#5aa2ff",
    dashes: "3 5",
    widthPx: 5,
  },
  hybrid: {
    title: "Hybrid",
    colour: "#4ce0ae",
    dashes: "none",
    widthPx: 2.5,
  },
};

/** The sites of the two proxies, each with the team whose dress its players are drawn in. */
export const SITES = [
  { name: "A", team: 6 },
  { name: "B", team: 2 },
] as const;

export const LEASE_COLOUR = MODE_LOOKS.hybrid.colour;
export const ALARM_COLOUR = "#ff5d6c";
