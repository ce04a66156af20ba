export type { HeldAvatar } from "./holdings.ts";
export type { PeerCensus } from "./peers.ts";
export { type ProxyCensus, ProxyCore, type ProxyOptions } from "./proxy-core.ts";
export type { Subscription } from "./subscriptions.ts";
