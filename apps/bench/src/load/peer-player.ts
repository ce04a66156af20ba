import type { Room } from "@colyseus/sdk";
import type { BotSetup, Moment } from "@nearfield/bots";
import { type Cursor, HEADINGS, headingOf, STOP, spawnPlace, step } from "@nearfield/rules";
import { createRandom, hashInts, type Point } from "@nearfield/world";
import { type Input, type State, stepsPerTile } from "../peer/state.ts";
import { joinRoom } from "../rig/colyseus-client.ts";
import type { LoadContext } from "./load-context.ts";
import type { Watched } from "./watch.ts";

/** By avatar and then by heading, the number of the last turn to that heading. It saves the wire a counter. */
const turnNumbers = new Map<number, Uint32Array>();

/** A player of the peer: one input a tick, as Colyseus's prediction requires, and its own avatar predicted. */
export class PeerPlayer implements Watched {
  readonly avatar: number;
  readonly observer: boolean;
  readonly life = 0;
  playing = false;
  /** Of the patches that it has been sent. */
  payloadBytes = 0;
  protected readonly context: LoadContext;
  protected readonly at: Cursor;
  readonly #team: number;
  #state: State | undefined;
  #heading = 0;

  constructor(context: LoadContext, index: number, team = 0) {
    this.#team = team;
    this.context = context;
    this.avatar = index + 1;
    this.observer = context.observes(index);
    this.at = { ...spawnPlace(context.game, this.avatar, team, 0) };
    context.watch.players.push(this);
  }

  async join(url: string): Promise<void> {
    const room = await joinRoom(url, { id: this.avatar, team: this.#team });
    await new Promise((resolve) => room.onStateChange.once(resolve));
    const { serializer } = room;
    const decode = serializer.patch.bind(serializer);
    // Decoding for everyone would cost the load more than the server spends, and changes nothing on the wire.
    serializer.patch = (bytes, iterator) => {
      this.payloadBytes += bytes.length;
      return this.observer ? decode(bytes, iterator) : [];
    };
    room.onLeave(() => {
      this.playing = false;
    });
    this.playing = true;
    if (this.observer) this.#observe(room);
    this.play(room);
  }

  placeOf(avatar: number): Point | undefined {
    if (avatar === this.avatar) return this.at;
    const held = this.#state?.avatars?.get(`${avatar}`);
    const steps = stepsPerTile(this.context.game.map);
    return held && { x: (held.x ?? 0) / steps, y: (held.y ?? 0) / steps };
  }

  #observe(room: Room): void {
    const headings = new WeakMap<object, number>();
    room.onStateChange((state: State) => {
      const nowMs = performance.now();
      this.#state = state;
      state.avatars?.forEach((other, key) => {
        const { heading = 0 } = other;
        if (headings.get(other) === heading) return;
        headings.set(other, heading);
        const seq = turnNumbers.get(Number(key))?.[heading] ?? 0;
        this.context.watch.saw(this.avatar, Number(key), { seq, life: 0 }, nowMs);
      });
    });
  }

  /** It stands still, and sends nothing, in a tick for which it has no heading. */
  protected sendInputs(room: Room, headingNow: () => number | undefined): void {
    const { game } = this.context;
    const input = room.input<Input>();
    // Clients do not tick in step with each other.
    let dueMs = performance.now() + Math.random() * game.tickMs;
    const tick = (): void => {
      if (!this.playing) return;
      for (const nowMs = performance.now(); dueMs <= nowMs + 1; dueMs += game.tickMs) {
        const heading = headingNow();
        if (heading === undefined) continue;
        input.data.heading = heading;
        input.send();
        step(game, this.at, { kind: "heading", heading });
      }
      // Node keeps a list of timers for each delay.
      setTimeout(tick, Math.max(1, Math.round(dueMs - performance.now())));
    };
    tick();
  }

  protected play(room: Room): void {
    const random = createRandom(hashInts(this.context.game.settings.seed, this.avatar - 1));
    const numbers = new Uint32Array(HEADINGS);
    turnNumbers.set(this.avatar, numbers);
    let seq = 0;
    const steer = (angle: number | undefined, nowMs: number): void => {
      const heading = headingOf(angle ?? 0);
      if (seq > 0 && heading === this.#heading) return;
      this.#heading = heading;
      if (seq === 0) this.sendInputs(room, () => this.#heading);
      numbers[heading] = ++seq;
      this.context.watch.turned(this.avatar, { ...this.at, seq, epoch: 0, life: 0, tick: 0, intent: STOP }, nowMs);
    };
    // A wanderer only steers, and looks at nothing but the time.
    const think = this.context.walk({ controls: { steer }, random } as BotSetup);
    const turn = (): void => void setTimeout(turn, Math.round(think({ nowMs: performance.now() } as Moment)));
    turn();
  }
}
