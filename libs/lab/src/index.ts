export type { Behaviour, BotSetup, Moment } from "@nearfield/bots";
export type { ContestEntry, LeaseQuestion, Policy } from "@nearfield/rules";
export { type DelayMatrix, MAX_MATRIX_TEXT_LENGTH, parseDelayMatrix } from "./delay-matrix.ts";
export {
  type Details,
  describeViolation,
  Experiment,
  type ExperimentOptions,
  type ExperimentResult,
  runExperiment,
} from "./experiment.ts";
export { checkExtension, type Extension, type ExtensionMetric, type Meter } from "./extension.ts";
export type { Violation } from "./invariants/invariant.ts";
export { conditionsBetween, proxySitesOf } from "./links.ts";
export { METRICS, type MetricInfo, type MetricName, type Metrics } from "./metrics/catalogue.ts";
export { Mean } from "./metrics/mean.ts";
export { Measures } from "./metrics/measures.ts";
export { hasJustReached, type PickupReport, Pickups } from "./metrics/pickups.ts";
export { PositionErrors, type ReceiverError } from "./metrics/position-errors.ts";
export { type LinkTraffic, Traffic } from "./metrics/traffic.ts";
export { TurnDelays } from "./metrics/turn-delays.ts";
export type { Delivery, WireMessage } from "./observer/wiretap.ts";
export { fullKey, withOverrides } from "./overrides.ts";
export {
  changeNetwork,
  type NetworkChange,
  parseScenario,
  type Scenario,
  type ScenarioNetwork,
  SECTION_KEYS,
} from "./scenario.ts";
export { SITES } from "./sites.ts";
export { type Actor, Stage, type StageOptions } from "./stage.ts";
export { CONFIDENCE, type Estimate, estimateDifference, estimateMean } from "./statistics.ts";
export type { TraceEvent } from "./trace.ts";
