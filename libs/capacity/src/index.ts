export { meanOf, sumOf } from "./arithmetic.ts";
export { Calibration, Model } from "./calibration.ts";
export { fit, type ProcessSample, type Sample } from "./fit.ts";
export { type Demands, type Deployment, demandsOf, RIVALS, type Topology } from "./formulas.ts";
export { sideAround, sideFor, sideOf, viewShare } from "./geometry.ts";
export { REFERENCE } from "./reference.ts";
export * from "./sizing.ts";
export { TERM_NAMES, TERMS } from "./terms.ts";
