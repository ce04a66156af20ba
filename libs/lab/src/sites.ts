/** Median round trips in ms between eight cloud regions, row to column. */
export const SITES: { sites: string[]; roundTripsMs: number[][]; credit: string } = {
  sites: ["Virginia", "California", "São Paulo", "Frankfurt", "London", "Singapore", "Tokyo", "Sydney"],
  roundTripsMs: [
    [0, 73, 121, 95, 80, 235, 172, 199],
    [74, 0, 174, 157, 147, 174, 110, 145],
    [120, 172, 0, 198, 182, 338, 265, 297],
    [95, 149, 197, 0, 17, 167, 235, 265],
    [79, 140, 181, 17, 0, 167, 229, 260],
    [237, 172, 338, 169, 169, 0, 74, 96],
    [171, 108, 264, 235, 228, 72, 0, 103],
    [203, 147, 298, 268, 265, 96, 105, 0],
  ],
  credit: 'Microsoft, "Azure network round-trip latency statistics", 30 days to 2 July 2026, CC BY 4.0',
};
