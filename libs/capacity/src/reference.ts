import { Calibration } from "./calibration.ts";
import saved from "./reference.json" with { type: "json" };

/** The calibration that docs/capacity.md reports. `nearfield forecast --calibration` writes its file. */
export const REFERENCE: Calibration = Calibration.parse(saved);
