/** The small pictures that are stamped over the ground. */
import { fill, line, oval, type Picture, slab } from "./brush.ts";
import { scatter } from "./noise.ts";

type Greens = readonly [dark: string, middle: string, light: string];
const BARK_INK = "#17382a";

function broadleaf([dark, middle, light]: Greens): Picture {
  return {
    key: `broadleaf${middle}`,
    box: [-27, -36, 56, 58],
    paint(pen) {
      fill(pen, oval(3, 11, 22, 10), "#10281c48");
      line(pen, "M0 0V11", BARK_INK, 9);
      line(pen, "M0 0V11", "#7a5230", 6);
      const lobes = [oval(-11, -7, 12), oval(11, -7, 12), oval(0, -3, 11), oval(-6, -19, 12), oval(7, -19, 12)];
      for (const lobe of lobes) line(pen, lobe, BARK_INK, 3);
      for (const lobe of lobes) fill(pen, lobe, dark);
      for (const lobe of [oval(-12, -10, 9.5), oval(8, -12, 11), oval(-5, -20, 10.5), oval(6, -21, 9.5)]) {
        fill(pen, lobe, middle);
      }
      for (const lobe of [oval(-7, -23, 6, 5), oval(2, -25, 4, 3), oval(-15, -13, 3.4, 2.6)]) fill(pen, lobe, light);
    },
  };
}

function conifer([dark, middle, light]: Greens): Picture {
  return {
    key: `conifer${middle}`,
    box: [-24, -42, 50, 64],
    paint(pen) {
      fill(pen, oval(3, 11, 20, 9), "#10281c48");
      line(pen, "M0 0V12", BARK_INK, 8);
      line(pen, "M0 0V12", "#6a4528", 5);
      for (const [tip, half, foot] of [
        [-20, 21, 5],
        [-29, 16, -7],
        [-39, 11, -19],
      ] as const) {
        const tier = `M0 ${tip}L${half} ${foot}Q0 ${foot + 8} ${-half} ${foot}z`;
        line(pen, tier, BARK_INK, 3);
        fill(pen, tier, dark);
        fill(pen, `M0 ${tip}L${half / 4} ${foot + 3}Q${-half / 2} ${foot + 3} ${-half} ${foot}z`, middle);
        line(pen, `M-2 ${tip + 6}L${-half * 0.65} ${foot - 2}`, light, 1.6);
      }
    },
  };
}

export const BROADLEAVES: readonly Picture[] = [
  broadleaf(["#27733f", "#3a9449", "#63b85a"]),
  broadleaf(["#2f7c39", "#4ba244", "#7cc75c"]),
  broadleaf(["#23683f", "#328750", "#55aa60"]),
];

export const CONIFERS: readonly Picture[] = [
  conifer(["#1c5c45", "#2a7d55", "#4da36c"]),
  conifer(["#1f6440", "#30884f", "#5aad68"]),
];

function tuft(colour: string): Picture {
  return {
    key: `tuft${colour}`,
    box: [-7, -8, 14, 10],
    paint: (pen) => line(pen, "M-3 0L-5-4M0 0V-6M3 0L5-4", colour, 1.6),
  };
}

function flowers(colour: string): Picture {
  return {
    key: `flowers${colour}`,
    box: [-10, -10, 20, 18],
    paint(pen) {
      for (const [x, y] of [
        [-5, -1],
        [2, -5],
        [5, 2],
      ] as const) {
        line(pen, `M${x} ${y}v4`, "#4b8f3e", 1.2);
        fill(pen, oval(x, y, 2.3), colour);
        fill(pen, oval(x, y, 0.9), "#e8a52c");
      }
    },
  };
}

export const TUFTS: readonly Picture[] = [tuft("#5c9f47"), tuft("#62a64a"), tuft("#98d06c")];
export const FLOWERS: readonly Picture[] = [flowers("#ffffff"), flowers("#ffe680"), flowers("#f7c3e4")];

export const PEBBLES: Picture = {
  key: "pebbles",
  box: [-8, -6, 16, 12],
  paint(pen) {
    for (const stone of [oval(-3, 1, 3.2, 2.2), oval(4, -2, 2, 1.4)]) fill(pen, stone, "#bb9c68");
    fill(pen, oval(-3.4, 0.2, 2.2, 1.3), "#ecd9ae");
  },
};

/** A round floor of flagstones, under a flag or a base. */
export function paving(rings: number): Picture {
  const radius = rings * 18 + 8;
  return {
    key: `paving${rings}`,
    box: [-radius - 3, -radius - 3, radius * 2 + 6, radius * 2 + 8],
    paint(pen) {
      fill(pen, oval(0, 2.5, radius + 2), "#6f7466");
      fill(pen, oval(0, 0, radius + 1), "#9a9a8c");
      pen.lineCap = "butt";
      for (let course = 0; course < rings; course++) {
        const stones = 7 + course * 5;
        const middle = 17 + course * 18;
        for (let stone = 0; stone < stones; stone++) {
          const path = new Path2D();
          const start = (stone / stones) * Math.PI * 2 + course;
          path.arc(0, 0, middle, start, start + (Math.PI * 2) / stones - 1.8 / middle);
          line(pen, path, `hsl(48 14% ${70 + scatter(course, stone, 3) * 9}%)`, 16.2);
        }
      }
    },
  };
}

/** Which sides of a wall tile are open, as bits. */
export const OPEN = { north: 1, east: 2, south: 4, west: 8 } as const;

/** One tile of wall. Its origin is its top left corner. */
export function masonry(open: number, variant: number): Picture {
  return {
    key: `masonry${open}:${variant}`,
    box: [0, 0, 32, 32],
    paint(pen) {
      fill(pen, slab(-1, -1, 34, 34, 0), "#848b9c");
      for (let stone = 0; stone < 4; stone++) {
        const shade = `hsl(222 13% ${60 + scatter(variant, stone, 5) * 8}%)`;
        fill(pen, slab((stone % 2) * 16 + 0.7, (stone >> 1) * 16 + 0.7, 14.6, 14.6, 2.5), shade);
      }
      if (open & OPEN.north) line(pen, "M0 2.5H32", "#c9cedb", 3);
      if (open & OPEN.west) line(pen, "M2.5 0V32", "#bcc2d0", 3);
      if (open & OPEN.south) {
        fill(pen, slab(-1, 17, 34, 16, 0), "#5b6176");
        line(pen, "M0 24.5H32M8 18V24M24 18V24M16 25V32M0 25V32", "#454a5e", 1.2);
        line(pen, "M0 16.5H32", "#c9cedb", 2);
      }
      const sides = ["M0 0H32", "M32 0V32", "M0 32H32", "M0 0V32"];
      for (const side of sides.filter((_, bit) => open & (1 << bit))) line(pen, side, "#2b3044", 3);
    },
  };
}
