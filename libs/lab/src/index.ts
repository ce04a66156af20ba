export { type DelayMatrix, MAX_MATRIX_TEXT_LENGTH, parseDelayMatrix } from "./delay-matrix.ts";
export { type Actor, Stage, type StageOptions } from "./stage.ts";
export { CONFIDENCE, type Estimate, estimateDifference, estimateMean } from "./statistics.ts";
