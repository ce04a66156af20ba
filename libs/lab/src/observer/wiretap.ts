import {
  type Address,
  type Codec,
  clientToProxy,
  type DurableMessage,
  decodeAll,
  fromMatch,
  fromServer,
  messagesInPacket,
  proxyToClient,
  proxyToProxy,
  proxyToServer,
  roleOf,
  toMatch,
} from "@nearfield/protocol";

const CODECS = { clientToProxy, proxyToClient, proxyToProxy, proxyToServer, fromServer, toMatch, fromMatch };

type MessageOf<Of> = Of extends Codec<infer Message> ? Message : never;
export type WireMessage = MessageOf<(typeof CODECS)[keyof typeof CODECS]> | DurableMessage;

export interface Delivery {
  readonly from: string;
  readonly to: string;
  /** The name of the player that it is about, if any. */
  readonly about: string | undefined;
  readonly message: WireMessage;
}

function decodeBetween(from: Address, to: Address, bytes: Uint8Array): WireMessage[] {
  const [sender, receiver] = [roleOf(from), roleOf(to)];
  if (sender === "client") return messagesInPacket(CODECS.clientToProxy, bytes);
  if (receiver === "client") return messagesInPacket(CODECS.proxyToClient, bytes);
  if (sender === "match") return decodeAll(CODECS.fromMatch, bytes);
  if (receiver === "match") return decodeAll(CODECS.toMatch, bytes);
  if (sender === "server") return decodeAll(CODECS.fromServer, bytes);
  return receiver === "server" ? decodeAll(CODECS.proxyToServer, bytes) : messagesInPacket(CODECS.proxyToProxy, bytes);
}

/** Decodes what one host sent another, on any kind of link, with each durable message out of its envelope. */
export function messagesBetween(from: Address, to: Address, bytes: Uint8Array): WireMessage[] {
  return decodeBetween(from, to, bytes).map((message) =>
    message.type === "durableMessage" ? message.durableMessage : message,
  );
}

export function avatarIn(message: WireMessage): number | undefined {
  if ("handoffState" in message) return message.handoffState.snapshot.id;
  if ("snapshot" in message) return message.snapshot.id;
  return "avatar" in message ? message.avatar : undefined;
}
