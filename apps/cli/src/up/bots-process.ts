import { createLog } from "@nearfield/driver";
import { BotCrowd } from "./bot-crowd.ts";
import { runAsChild } from "./child.ts";

export interface BotsSettings {
  readonly worldUrl: string;
  readonly players: number;
  readonly logLevel: string;
}

await runAsChild(async ({ worldUrl, players, logLevel }: BotsSettings) => {
  await BotCrowd.start(worldUrl, players, createLog("bots", logLevel));
  return true;
});
