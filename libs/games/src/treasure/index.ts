export { collector, scrambler } from "./collector.ts";
export { treasure } from "./treasure.ts";
