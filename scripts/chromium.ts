export { findChromium } from "./programs.ts";
