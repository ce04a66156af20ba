/**
 * The game as one stock Colyseus room, by the recipe of Colyseus's netcode guide: typed inputs, a fixed step that sends
 * its own patch, and a StateView for each player. It does movement and walls, with Nearfield's own move function.
 */
import { type Client, Room } from "@colyseus/core";
import { StateView } from "@colyseus/schema";
import {
  type Cursor,
  type Game,
  inView,
  spawnPlace,
  step,
  VIEW_HEIGHT_TILES,
  VIEW_MARGIN_TILES,
  VIEW_WIDTH_TILES,
} from "@nearfield/rules";
import { Avatar, Input, State, stepsPerTile } from "./state.ts";

const VIEW_REFRESH_TICKS = 5;
const CELL_TILES = 16;

export interface Walker extends Cursor {
  readonly id: number;
  readonly team: number;
  readonly client: Client;
  readonly avatar: Avatar;
  readonly view: StateView;
  readonly seen: Set<Walker>;
}

export class WalkRoom extends Room<{ state: State; input: Input }> {
  override autoDispose = false;
  override state = new State();
  ticks = 0;
  protected readonly walkers = new Map<Client, Walker>();
  protected game!: Game;
  readonly #inputs = this.defineInput(Input, { bufferMaxSize: 128 });
  #cells: Walker[][] = [];

  /** Colyseus copies the options it is given, so the game arrives behind a function. */
  override onCreate(options: { game: () => Game }): void {
    this.game = options.game();
    const { width, height } = this.game.map;
    this.#cells = Array.from({ length: Math.ceil(width / CELL_TILES) * Math.ceil(height / CELL_TILES) }, () => []);
    this.setFixedTimestep(() => this.#step(), this.game.settings.tickRate);
    // Set before the timestep, this would slow the simulation.
    this.patchRate = null;
  }

  override onJoin(client: Client, { id, team }: { id: number; team: number }): void {
    const { x, y } = spawnPlace(this.game, id, team, 0);
    const walker = {
      id,
      team,
      client,
      x,
      y,
      avatar: this.createAvatar(),
      view: new StateView(),
      seen: new Set<Walker>(),
    };
    client.view = walker.view;
    this.state.avatars.set(`${id}`, walker.avatar);
    this.walkers.set(client, walker);
  }

  override onLeave(client: Client): void {
    const walker = this.walkers.get(client);
    if (!walker) return;
    this.walkers.delete(client);
    this.state.avatars.delete(`${walker.id}`);
    for (const { seen } of this.walkers.values()) seen.delete(walker);
  }

  protected createAvatar(): Avatar {
    return new Avatar();
  }

  #step(): void {
    const steps = stepsPerTile(this.game.map);
    for (const walker of this.walkers.values()) {
      const { avatar, client } = walker;
      // Taking every waiting input, and not one a step, keeps a late one from delaying all that follow.
      for (const { heading = 0 } of this.#inputs.get(client.sessionId)) {
        step(this.game, walker, { kind: "heading", heading });
        avatar.heading = heading;
      }
      avatar.x = Math.round(walker.x * steps);
      avatar.y = Math.round(walker.y * steps);
    }
    if (this.ticks++ % VIEW_REFRESH_TICKS === 0) this.#refreshViews();
    this.broadcastPatch();
  }

  #refreshViews(): void {
    const { width, height } = this.game.map;
    const columns = Math.ceil(width / CELL_TILES);
    const cellOf = (tiles: number, limit: number): number =>
      Math.floor(Math.min(Math.max(tiles, 0), limit - 1) / CELL_TILES);
    for (const cell of this.#cells) cell.length = 0;
    for (const walker of this.walkers.values()) {
      this.#cells[cellOf(walker.y, height) * columns + cellOf(walker.x, width)]?.push(walker);
    }
    const across = VIEW_WIDTH_TILES / 2 + VIEW_MARGIN_TILES;
    const down = VIEW_HEIGHT_TILES / 2 + VIEW_MARGIN_TILES;
    for (const viewer of this.walkers.values()) {
      const { x, y, seen, view } = viewer;
      for (const other of seen) if (!inView(viewer, other) && seen.delete(other)) view.remove(other.avatar);
      for (let row = cellOf(y - down, height); row <= cellOf(y + down, height); row++) {
        for (let column = cellOf(x - across, width); column <= cellOf(x + across, width); column++) {
          for (const other of this.#cells[row * columns + column] ?? []) {
            if (!inView(viewer, other) || seen.has(other)) continue;
            seen.add(other);
            view.add(other.avatar);
          }
        }
      }
    }
  }
}
