import type { ClientToProxy } from "@nearfield/protocol";
import type { Authority, Game } from "@nearfield/rules";
import type { ClientEvent } from "./scene.ts";
import type { Sighting } from "./sighting.ts";

/** What the parts of a client share. */
export interface Context {
  readonly game: Game;
  readonly sightings: Map<number, Sighting>;
  authority: Authority;
  send(message: ClientToProxy, gapMs?: number): void;
  emit(event: ClientEvent): void;
}
