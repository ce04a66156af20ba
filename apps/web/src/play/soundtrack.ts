import type { ClientEvent, Scene } from "@nearfield/client-core";
import { type Game, isHeld, kindOf, VIEW_WIDTH_TILES } from "@nearfield/rules";
import { distance, type Point } from "@nearfield/world";
import type { Skin } from "../skins/skin.ts";
import type { Cue } from "../sound/cues.ts";

export interface Heard {
  readonly cue: Cue;
  readonly loudness?: number;
  readonly pan?: number;
}

/** What the player hears of an event: their own deeds in full, those of others by distance and side. */
export function soundOf(event: ClientEvent, scene: Scene, game: Game, skin: Skin): Heard | undefined {
  const self = scene.self?.avatar;
  const from = (cue: Cue, at: Point | undefined): Heard | undefined => {
    if (!at) return undefined;
    const reach = VIEW_WIDTH_TILES / 2;
    const loudness = 0.6 * (1 - distance(at, scene.focus) / reach);
    return loudness > 0 ? { cue, loudness, pan: (at.x - scene.focus.x) / reach } : undefined;
  };
  switch (event.type) {
    case "attack": {
      const { cue } = skin.weapon(event.weapon);
      return event.avatar === self?.id ? { cue } : from(cue, event);
    }
    case "hit":
      if (event.victim === self?.id) return { cue: "hurt" };
      if (event.attacker === self?.id) return { cue: "hit" };
      return from(
        "hit",
        scene.avatars.find(({ id }) => id === event.victim),
      );
    case "kill":
      if (event.victim.id === self?.id) return { cue: "death" };
      return event.killer.id === self?.id ? { cue: "kill" } : undefined;
    case "respawn":
      return event.avatar === self?.id ? { cue: "spawn" } : undefined;
    case "pickup":
      if (event.outcome === "lost" || event.outcome === "revoked") return { cue: "denied" };
      return event.outcome === "confirmed" && !isHeld(kindOf(game, event)) ? { cue: "pickup" } : undefined;
    case "capture":
      return { cue: !self || event.team === self.team ? "flagWon" : "flagLost", loudness: 0.7 };
    case "chat":
    case "mark":
      return { cue: event.type };
    case "throttled":
      return { cue: "denied" };
    default:
      return undefined;
  }
}
