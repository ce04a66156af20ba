import { loadGame } from "@nearfield/loaders/game-file";
import { type ProxyOptions, type Routes, startProxy } from "@nearfield/proxy";
import { createLog } from "@nearfield/runtime";
import type { ServerEvent } from "@nearfield/server";
import { type Parent, runAsChild } from "./child.ts";

const CENSUS_MS = 1000;

export type ProxySettings = Omit<ProxyOptions, "log" | "routes" | "onServerEvent"> & {
  readonly id: number;
  readonly gameFile: string | undefined;
  readonly routes: Routes;
  readonly logLevel: string;
};

export type ProxyReport = ServerEvent | { readonly type: "world share"; readonly share: number };

await runAsChild(async (parent: Parent<ProxySettings, ProxyReport>) => {
  const { id, gameFile, logLevel, ...options } = parent.settings;
  if (gameFile !== undefined) await loadGame(gameFile);
  const log = createLog(`proxy-${id}`, logLevel);
  const proxy = await startProxy({
    ...options,
    routes: () => parent.settings.routes,
    onServerEvent: parent.report,
    log,
  });
  setInterval(() => parent.report({ type: "world share", share: proxy.worldShare() }), CENSUS_MS);
  return proxy.url;
});
