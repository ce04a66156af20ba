import type { ClientToProxy } from "@nearfield/protocol";
import type { Authority, Game } from "@nearfield/rules";
import type { Lookout } from "./lookout.ts";
import type { ClientEvent } from "./scene.ts";
import type { Sighting } from "./sighting.ts";

/** What the parts of a client share. */
export interface Context {
  readonly game: Game;
  readonly sightings: Map<number, Sighting>;
  /** The others, by how soon they could be in the way. */
  readonly lookout: Lookout<Sighting>;
  authority: Authority;
  roundTripMs(): number;
  send(message: ClientToProxy, gapMs?: number): void;
  emit(event: ClientEvent): void;
}
