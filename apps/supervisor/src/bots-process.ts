import type { WorldRoute } from "@nearfield/client";
import { fetchListing } from "@nearfield/control";
import { BotCrowd } from "@nearfield/crowd/bot-crowd";
import { type BotFigures, BotWatch, type WatchOrders } from "@nearfield/crowd/bot-watch";
import { CrowdLimit } from "@nearfield/crowd/crowd-limit";
import { createGame } from "@nearfield/rules";
import { createLog, watchBusy } from "@nearfield/runtime";
import { type Parent, runAsChild } from "./child.ts";

const LOOK_MS = 100;
const REPORT_MS = 500;
/** Bots that wait at a door would keep a person waiting behind them. */
const WAITING_LIMIT = 50;

export interface BotsSettings {
  readonly worldUrl: string;
  readonly route: WorldRoute;
  readonly code: string | undefined;
  readonly players: number;
  readonly teamSizes: readonly number[];
  readonly orders: WatchOrders;
  readonly logLevel: string;
}

await runAsChild(async (parent: Parent<BotsSettings, BotFigures>) => {
  const { worldUrl, route, code, players, logLevel } = parent.settings;
  const { id: world, spec } = await fetchListing(worldUrl);
  const game = createGame(spec);
  const watch = new BotWatch(game);
  const report = (): void => parent.report(watch.figures());
  const log = createLog("bots", logLevel);
  const limit = new CrowdLimit(log);
  const crowd = new BotCrowd(game, players, watch, {
    worldUrl,
    world,
    route,
    code,
    log,
    limit,
    waitingLimit: WAITING_LIMIT,
  });
  watchBusy((busy) => limit.own.sample(busy, crowd.playing.length));
  parent.onChange = () => {
    report();
    watch.follow(parent.settings.orders);
    crowd.teamSizes = [...parent.settings.teamSizes];
  };
  parent.onChange();
  setInterval(() => watch.look(), LOOK_MS);
  setInterval(report, REPORT_MS);
  void crowd.run();
  return true;
});
