import type { Room } from "@colyseus/sdk";

// Node's own WebSocket costs a load several times what `ws` does, to which the SDK then falls back.
Reflect.deleteProperty(globalThis, "WebSocket");
const { Client } = await import("@colyseus/sdk");

/** Joins the room of `hostRoom`. */
export async function joinRoom(url: string, options: object): Promise<Room> {
  const room = await new Client(url).join("room", options);
  room.reconnection.enabled = false;
  return room;
}
