import { createLog } from "@nearfield/driver";
import { type ProxyOptions, type Routes, startProxy } from "@nearfield/proxy";
import { type Parent, runAsChild } from "./child.ts";

const CENSUS_MS = 1000;

export type ProxySettings = Omit<ProxyOptions, "log" | "routes"> & {
  readonly id: number;
  readonly routes: Routes;
  readonly logLevel: string;
};

await runAsChild(async (parent: Parent<ProxySettings, number>) => {
  const { id, logLevel, ...options } = parent.settings;
  const log = createLog(`proxy-${id}`, logLevel);
  const proxy = await startProxy({ ...options, routes: () => parent.settings.routes, log });
  setInterval(() => parent.report(proxy.worldShare()), CENSUS_MS);
  return proxy.url;
});
