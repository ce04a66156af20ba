export { ClientCore } from "./client-core.ts";
export type { Credentials, Parting } from "./connection.ts";
export { Roamer, type RoamStatus } from "./roamer.ts";
export type * from "./scene.ts";
export { isSeen, type Seen } from "./sighting.ts";
