export type { PeerCensus } from "./peers.ts";
export { type ProxyCensus, ProxyCore, type ProxyOptions } from "./proxy-core.ts";
