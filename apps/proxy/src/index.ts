export { type ProxyOptions, RunningProxy, startProxy } from "./proxy.ts";
export type { Routes } from "./routes.ts";
