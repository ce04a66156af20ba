export { ClientCore } from "./client-core.ts";
export type { MotionProbe } from "./player.ts";
export type * from "./scene.ts";
export { isSeen, type Seen, type Sighting } from "./sighting.ts";
