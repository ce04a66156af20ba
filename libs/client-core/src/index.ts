export { ClientCore } from "./client-core.ts";
export type { Credentials, Parting } from "./connection.ts";
export type { MotionProbe } from "./player.ts";
export { Roamer, type RoamStatus } from "./roamer.ts";
export type * from "./scene.ts";
export { isSeen, type Seen, type Sighting } from "./sighting.ts";
