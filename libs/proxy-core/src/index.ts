export type { Context as ProxyContext } from "./context.ts";
export type { PeerCensus } from "./peers.ts";
export { type ProxyCensus, ProxyCore, type ProxyOptions } from "./proxy-core.ts";
