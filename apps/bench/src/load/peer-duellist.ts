import type { Room } from "@colyseus/sdk";
import { angleTo, type Blow, distance, headingOf } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import { type Attack, type Fighter, stepsPerTile } from "../peer/state.ts";
import { type Duellist, type Duels, teamOf } from "./duels.ts";
import type { LoadContext } from "./load-context.ts";
import { PeerPlayer } from "./peer-player.ts";

/** A warrior of the peer. It sends a blow at once, apart from its inputs, and holds a hit from the room's message. */
export class PeerDuellist extends PeerPlayer implements Duellist {
  readonly #think: (nowMs: number) => number;
  #room!: Room;
  #goal: Point | undefined;
  #alive = true;
  #attacks = 0;

  constructor(context: LoadContext, index: number, duels: Duels) {
    super(context, index, teamOf(index));
    this.#think = duels.enter(index, this);
  }

  get #fighter(): Fighter | undefined {
    return this.#room.state.avatars?.get(`${this.avatar}`);
  }

  canFight(): boolean {
    return this.playing && this.#alive && this.#fighter?.shielded === false;
  }

  walkTo(post: Point): void {
    this.#goal = post;
  }

  attack({ x, y }: Point): number {
    this.#room.send("attack", { id: ++this.#attacks, x, y } satisfies Attack);
    return this.#attacks;
  }

  protected override play(room: Room): void {
    const { game, watch } = this.context;
    this.#room = room;
    room.onMessage("hit", (hit: Blow & { health: number }) => {
      watch.held(this.avatar, hit, performance.now());
      if (hit.victim === this.avatar && hit.health === 0) this.#alive = false;
    });
    room.onStateChange(() => {
      const { shielded, x = 0, y = 0 } = this.#fighter ?? {};
      if (this.#alive || !shielded) return;
      this.#alive = true;
      Object.assign(this.at, { x: x / stepsPerTile(game.map), y: y / stepsPerTile(game.map) });
    });
    this.sendInputs(room, () => {
      const goal = this.#goal;
      if (!goal || !this.#alive || distance(this.at, goal) < game.stepTiles) return undefined;
      return headingOf(angleTo(this.at, goal));
    });
    const think = (): void => void setTimeout(think, Math.round(this.#think(performance.now())));
    think();
  }
}
