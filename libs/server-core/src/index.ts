export type { RegionCensus } from "./audiences.ts";
export type { Body } from "./body.ts";
export type { ServerEvent } from "./events.ts";
export type { Item } from "./item.ts";
export { ServerCore, type ServerOptions } from "./server-core.ts";
