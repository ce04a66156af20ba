import { fill, glow, inked, line, type Picture, slab } from "../../art/brush.ts";

export const POTION: Picture = {
  key: "potion",
  box: [-18, -22, 36, 38],
  paint(pen) {
    glow(pen, 0, -3, 18, "#ffc2dc");
    inked(pen, slab(-3, -19, 6, 6, 1.5), "#b47a3e", 2.2);
    inked(pen, "M-3.5-14H3.5V-9.5A9 9 0 1 1-3.5-9.5z", "#eaf6ff");
    fill(pen, "M-7.3-4Q0-6 7.3-4A7.8 7.8 0 1 1-7.3-4z", "#f0326e");
    line(pen, "M0-1.8V3.8M-2.8 1H2.8", "#fff", 1.9);
  },
};
