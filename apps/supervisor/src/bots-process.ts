import type { WorldRoute } from "@nearfield/client";
import type { BotFigures, WatchOrders } from "@nearfield/crowd/bot-watch";
import { CrowdLimit } from "@nearfield/crowd/crowd-limit";
import { Population } from "@nearfield/crowd/population";
import { loadGame } from "@nearfield/loaders/game-file";
import { createLog, watchBusy } from "@nearfield/runtime";
import { type Parent, runAsChild } from "./child.ts";

const REPORT_MS = 500;
/** Bots that wait to join would keep a person waiting behind them. */
const WAITING_LIMIT = 50;

export interface BotsSettings {
  readonly worldUrl: string;
  readonly gameFile: string | undefined;
  readonly route: WorldRoute;
  readonly code: string | undefined;
  readonly players: number;
  readonly teamSizes: readonly number[];
  readonly orders: WatchOrders;
  readonly logLevel: string;
}

await runAsChild(async (parent: Parent<BotsSettings, BotFigures>) => {
  const { worldUrl, route, code, gameFile, players, logLevel } = parent.settings;
  if (gameFile !== undefined) await loadGame(gameFile);
  const log = createLog("bots", logLevel);
  const limit = new CrowdLimit(log);
  const population = await Population.open({ worldUrl, route, code, log, players, limit, waitingLimit: WAITING_LIMIT });
  const { watch } = population;
  const report = (): void => parent.report(watch.figures());
  watchBusy((busy) => limit.own.sample(busy, population.playing.length));
  parent.onChange = () => {
    report();
    watch.follow(parent.settings.orders);
    population.teamSizes = [...parent.settings.teamSizes];
  };
  parent.onChange();
  setInterval(report, REPORT_MS);
  void population.run();
  return true;
});
