export type { Edge as ProxyContext } from "./edge.ts";
export type { PeerCensus } from "./peers.ts";
export { type ProxyCensus, ProxyCore, type ProxyOptions } from "./proxy-core.ts";
