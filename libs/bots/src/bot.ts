import { ClientCore, type ClientEvent, type JoinRequest } from "@nearfield/client-core";
import type { Address, Core, Output } from "@nearfield/protocol";
import type { Game } from "@nearfield/rules";
import { createRandom, hashInts } from "@nearfield/world";
import type { Behaviour, Moment, PlayedGame } from "./behaviour.ts";
import { wanderer } from "./wanderer.ts";

const NAMES = [
  "Ash",
  "Birch",
  "Cedar",
  "Elm",
  "Fern",
  "Gorse",
  "Hazel",
  "Larch",
  "Moss",
  "Oak",
  "Reed",
  "Sedge",
  "Yew",
];

/** Plays as the game's own bot does, or wanders if it has none. */
export const player: Behaviour = (setup) => ((setup.game.source as PlayedGame).bot ?? wanderer())(setup);

export interface BotOptions {
  readonly key: string;
  readonly index: number;
  readonly seed: number;
  /** Left out, the one that plays the game's rules. */
  readonly behaviour?: Behaviour | undefined;
  readonly join?: Partial<JoinRequest> | undefined;
  readonly onEvent?: ((event: ClientEvent, nowMs: number) => void) | undefined;
}

/** A player without a person: a client core like any other, and a mind that works its controls. */
export class Bot implements Core {
  readonly client: ClientCore;
  /** Its connection is gone, and it waits to be connected again. */
  lost = false;
  wakeAtMs = Number.POSITIVE_INFINITY;
  private readonly think: (moment: Moment) => number;
  private readonly onEvent: BotOptions["onEvent"];
  private thinkAtMs = Number.NEGATIVE_INFINITY;

  constructor(game: Game, { key, index, seed, behaviour = player, join, onEvent }: BotOptions) {
    const random = createRandom(hashInts(seed, index));
    const { classes } = game.rules;
    const className = classes[Math.floor(random() * classes.length)]?.name;
    const lap = Math.floor(index / NAMES.length);
    const name = `${NAMES[index % NAMES.length]}${lap > 0 ? ` ${lap + 1}` : ""}`;
    this.client = new ClientCore(game, { key, name, className, bot: true, ...join });
    this.think = behaviour({ game, index, controls: this.client, random });
    this.onEvent = onEvent;
  }

  connect(proxy: Address, nowMs: number): void {
    this.lost = false;
    this.client.connect(proxy, nowMs);
  }

  disconnect(proxy: Address): void {
    this.client.disconnect(proxy);
  }

  receive(from: Address, bytes: Uint8Array, nowMs: number): void {
    this.client.receive(from, bytes, nowMs);
  }

  leave(nowMs: number): void {
    this.client.leave(nowMs);
  }

  poll(nowMs: number): Output[] {
    const { client } = this;
    if (client.playing && nowMs >= this.thinkAtMs) {
      const scene = client.scene(nowMs);
      const { standings } = client;
      const moment = scene?.self &&
        standings && { scene, self: scene.self, standings, nowMs, matchMs: client.matchMs(nowMs) };
      this.thinkAtMs = nowMs + (moment ? Math.max(1, this.think(moment) || 0) : 100);
    }
    const outputs = client.poll(nowMs);
    for (const event of client.takeEvents()) {
      if (event.type === "lost" || event.type === "refused") this.lost = true;
      this.onEvent?.(event, nowMs);
    }
    this.wakeAtMs = Math.min(client.wakeAtMs, client.playing ? this.thinkAtMs : Number.POSITIVE_INFINITY);
    return outputs;
  }
}
