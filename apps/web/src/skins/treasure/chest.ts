import { fill, glow, inked, line, type Picture, slab } from "../../art/brush.ts";

export const TREASURE: Picture = {
  key: "treasure",
  box: [-20, -22, 40, 40],
  paint(pen) {
    glow(pen, 0, -2, 20, "#fff2a8");
    inked(pen, "M-11 8V-5Q-11-12-5-12H5Q11-12 11-5V8z", "#a5622c");
    fill(pen, slab(-11, -2, 22, 10, 0), "#80481f");
    line(pen, "M-7-10.4V7M7-10.4V7M-10-2.5H10", "#ffd04a", 2.4);
    inked(pen, slab(-2.4, -4.5, 4.8, 6, 1.4), "#fff0a0", 1.8);
  },
};
