/** A world too large for this machine's sockets, played by the production cores and bots in virtual time. */

import { createGame } from "@nearfield/games";
import { Stage } from "@nearfield/lab";
import type { Host } from "@nearfield/netsim";
import { roleOf } from "@nearfield/protocol";
import type { Game } from "@nearfield/rules";
import { LoadContext } from "../load/load-context.ts";
import { LOOK_MS, type Quality } from "../load/watch.ts";
import { WatchedBot } from "../load/watched-bot.ts";
import type { Ground } from "../maps.ts";
import { type Tape, tap } from "./tape.ts";

const JOINING_MS = 300;
const ARRIVALS_MS = 1000;
const TAIL_MS = 150;
const OBSERVERS = 64;

export interface Script {
  readonly ground: Ground;
  readonly servers: number;
  /** How many players each proxy has. */
  readonly shares: readonly number[];
  readonly warmUp: number;
  readonly seconds: number;
  readonly repeats: number;
  readonly turnMs: number;
}

export interface TapedWindow extends Quality {
  readonly fromMs: number;
  readonly toMs: number;
}

export interface Recording {
  readonly servers: readonly Tape[];
  /** Empty unless asked for. */
  readonly proxies: readonly Tape[];
  readonly windows: readonly TapedWindow[];
}

/** A start place for each player, however many, so that they are spread out from the first tick. */
export function gameOf({ ground: { spec, spawns }, servers }: Script): Game {
  const game = createGame({ ...spec, settings: { ...spec.settings, servers } });
  return { ...game, spawnPlaces: spawns };
}

export function record(script: Script, taped: "servers" | "all"): Recording {
  const { shares, warmUp, seconds, repeats, turnMs } = script;
  const game = gameOf(script);
  const players = shares.reduce((sum, share) => sum + share);
  const context = new LoadContext(game, players, OBSERVERS);
  context.turnMs = turnMs;
  const { watch } = context;
  const stage = new Stage({
    game,
    proxies: shares.length,
    seed: game.settings.seed,
    conditions: (...ends) => ({ delayMs: ends.some(({ address }) => roleOf(address) === "client") ? 5 : 0.25 }),
  });
  const { network } = stage;
  const tapeOf = ({ core, pipes }: Host): Tape => tap(core, pipes.keys());
  const tapes = { servers: stage.rooms.servers.map(tapeOf), proxies: taped === "all" ? stage.proxies.map(tapeOf) : [] };

  shares.forEach((share, proxy) => {
    for (let place = 0; place < share; place++) {
      network.agenda.at(JOINING_MS + (place / share) * ARRIVALS_MS, () => {
        const watched = new WatchedBot(context, stage.actors.length);
        watched.follow(stage.join(proxy, { behaviour: watched.behaviour }).host.core.client);
      });
    }
  });
  const look = (): void => {
    watch.look(network.nowMs);
    network.agenda.at(network.nowMs + LOOK_MS, look);
  };
  look();
  network.runFor(JOINING_MS + ARRIVALS_MS + warmUp * 1000);

  const spans = Array.from({ length: repeats }, () => {
    const fromMs = network.nowMs;
    watch.begin(fromMs);
    network.runFor(seconds * 1000);
    watch.end();
    return { fromMs, toMs: network.nowMs };
  });
  network.runFor(TAIL_MS);
  const owned = stage.servers.reduce((sum, { core }) => sum + core.avatars.size, 0);
  if (owned < 0.99 * players) throw new Error(`the servers held only ${owned} of ${players} avatars`);
  const qualities = watch.take(network.nowMs);
  return { ...tapes, windows: spans.map((span, index) => ({ ...span, ...(qualities[index] as Quality) })) };
}
