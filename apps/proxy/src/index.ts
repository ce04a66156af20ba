export { type ProxyOptions, type Routes, type RunningProxy, startProxy } from "./proxy.ts";
