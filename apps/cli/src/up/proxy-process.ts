import { createLog } from "@nearfield/driver";
import { type ProxyOptions, startProxy } from "@nearfield/proxy";
import { runAsChild } from "./child.ts";

export type ProxySettings = Omit<ProxyOptions, "log"> & { readonly logLevel: string };

await runAsChild(async ({ logLevel, ...options }: ProxySettings) => {
  const proxy = await startProxy({ ...options, log: createLog(`proxy-${options.id}`, logLevel) });
  return proxy.url;
});
