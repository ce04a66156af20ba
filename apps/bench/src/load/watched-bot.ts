import type { Behaviour } from "@nearfield/bots";
import type { ClientCore } from "@nearfield/client-core";
import type { Point } from "@nearfield/world";
import type { LoadContext } from "./load-context.ts";
import type { Watched } from "./watch.ts";

/** A Nearfield bot under watch, on real sockets or virtual ones. */
export class WatchedBot implements Watched {
  readonly observer: boolean;
  /** For the bot. Only a record that it sends while it thinks is a turn: the rest are detours and renewals. */
  readonly behaviour: Behaviour;
  readonly #context: LoadContext;
  #client: ClientCore | undefined;
  #thinking = false;

  constructor(context: LoadContext, index: number, mind: Behaviour = context.walk) {
    this.#context = context;
    this.observer = context.observes(index);
    this.behaviour = (setup) => {
      const think = mind(setup);
      return (moment) => {
        this.#thinking = true;
        const waitMs = think(moment);
        this.#thinking = false;
        return waitMs;
      };
    };
  }

  get avatar(): number {
    return this.#client?.player.avatar ?? 0;
  }

  get playing(): boolean {
    return this.#client?.playing ?? false;
  }

  get life(): number {
    return this.#client?.player.self?.track.newest.life ?? 0;
  }

  follow(client: ClientCore): void {
    const { watch } = this.#context;
    this.#client = client;
    watch.players.push(this);
    client.probe = {
      sent: (record, nowMs) => this.#thinking && watch.turned(this.avatar, record, nowMs),
      saw: (avatar, record, nowMs) => this.observer && watch.saw(this.avatar, avatar, record, nowMs),
    };
  }

  placeOf(avatar: number, nowMs: number): Point | undefined {
    const track = this.#client?.sightings.get(avatar)?.track;
    if (!this.#client || !track) return undefined;
    const at = { x: 0.5, y: 0.5 };
    track.between(this.#client.matchMs(nowMs) / this.#context.game.tickMs, at);
    return at;
  }
}
