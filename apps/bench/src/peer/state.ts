import { type SchemaType, schema, t } from "@colyseus/schema";

export const Input = schema({ heading: t.uint8() }, "Input");
export type Input = SchemaType<typeof Input>;

/** The heading is what tells a viewer of a turn. */
export const Avatar = schema({ x: t.uint16(), y: t.uint16(), heading: t.uint8() }, "Avatar");
export type Avatar = SchemaType<typeof Avatar>;

/** Keyed by the avatar's number, which is shorter than a session's id. */
export const State = schema({ avatars: t.map(Avatar).view() }, "State");
export type State = SchemaType<typeof State>;

export const Fighter = Avatar.extend({ health: t.uint8(), shielded: t.boolean() }, "Fighter");
export type Fighter = SchemaType<typeof Fighter>;

/** A swing of the sword toward a place. */
export interface Attack {
  readonly id: number;
  readonly x: number;
  readonly y: number;
}

/** The steps to a tile that fit a map's positions into 16 bits. */
export function stepsPerTile({ width, height }: { width: number; height: number }): number {
  return 0xffff / Math.max(width, height);
}
