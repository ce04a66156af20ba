import { expect } from "vitest";
import type { CloseReason, RtcChannel, RtcEndpoint } from "../../src/index.ts";
import type { Relay } from "./relay.ts";
import { listen, PATIENTLY } from "./sockets.ts";

export interface Side {
  readonly endpoint: RtcEndpoint;
  readonly channel: RtcChannel;
  readonly messages: Uint8Array[];
  readonly closes: CloseReason[];
}

export interface Pair {
  readonly client: Side;
  readonly server: Side;
}

interface PairOptions {
  readonly client?: RtcEndpoint;
  readonly server?: RtcEndpoint;
  readonly relay?: Relay;
}

export function watch(endpoint: RtcEndpoint, channel: RtcChannel): Side {
  const side: Side = { endpoint, channel, messages: [], closes: [] };
  channel.onMessage = (bytes) => side.messages.push(bytes);
  channel.onClose = (reason) => side.closes.push(reason);
  return side;
}

/** Exchanges descriptions. The client's connection is made first. */
export async function signal({ client, server, relay }: PairOptions = {}): Promise<Pair> {
  client ??= await listen();
  server ??= await listen();
  const offer = await client.offer();
  const answer = await server.answer(offer.sdp);
  const pair = { client: watch(client, offer.channel), server: watch(server, answer.channel) };
  relay?.join(client.port, server.port);
  await offer.accept(relay ? answer.sdp.replace(` ${server.port} typ`, ` ${relay.port} typ`) : answer.sdp);
  return pair;
}

export async function connect(options: PairOptions = {}): Promise<Pair> {
  const pair = await signal(options);
  await expect.poll(() => [pair.client.channel.state, pair.server.channel.state], PATIENTLY).toEqual(["open", "open"]);
  return pair;
}

export async function expectToCarry({ client, server }: Pair): Promise<void> {
  for (const [from, to] of [
    [client, server],
    [server, client],
  ] as const) {
    to.messages.length = 0;
    from.channel.send(Uint8Array.of(1, 2, 3));
    await expect.poll(() => to.messages, PATIENTLY).toContainEqual(Uint8Array.of(1, 2, 3));
  }
}
