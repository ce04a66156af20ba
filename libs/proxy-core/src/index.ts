export type { HeldAvatar } from "./holdings.ts";
export { ProxyCore, type ProxyOptions } from "./proxy-core.ts";
export type { Subscription } from "./subscriptions.ts";
