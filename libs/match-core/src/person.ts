import { hashInts } from "@nearfield/world";

/** What other players know a key by, whichever avatar it has. Their mutes go by it. */
export function personOf(key: string): number {
  return hashInts(...Array.from(key, (character) => character.charCodeAt(0))) >>> 0;
}
