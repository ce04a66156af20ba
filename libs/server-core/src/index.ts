export type { ServerEvent } from "./events.ts";
export { ServerCore, type ServerOptions } from "./server-core.ts";
