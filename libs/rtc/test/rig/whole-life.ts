/** Closes endpoints at each stage of a handshake and in mid-traffic, then prints what the process made and holds. */
import { createHook } from "node:async_hooks";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { RtcEndpoint } from "../../src/index.ts";

const made: string[] = [];
createHook({ init: (_id, type) => void (type !== "PROMISE" && made.push(type)) }).enable();

let endpoints = 0;
for (let turns = 0, opened = 0; opened < 3; turns++) {
  const client = await RtcEndpoint.listen({ host: "127.0.0.1", port: 0 });
  const server = await RtcEndpoint.listen({ host: "127.0.0.1", port: 0 });
  endpoints += 2;
  await client.offer();
  const offer = await client.offer();
  const answer = await server.answer(offer.sdp);
  offer.channel.onOpen = () => offer.channel.send(new Uint8Array(10));
  answer.channel.onMessage = () => opened++;
  await offer.accept(answer.sdp);
  for (let turn = 0; turn < turns; turn++) await (turn < 20 ? nextTurn() : sleep(2));
  await Promise.all([client.close(), server.close()]);
}
// werift's ICE agent sleeps 20 ms at a time, and that sleep cannot be cancelled.
await sleep(40);
await nextTurn();

const held = process.getActiveResourcesInfo().filter((type) => type !== "PipeWrap");
const count = (pattern: RegExp): number => made.filter((type) => pattern.test(type)).length;
console.log(
  JSON.stringify({
    extraSockets: count(/^(UDP|TCP|TCPSERVER)WRAP$/) - endpoints,
    lookups: count(/GETADDRINFO|QUERYWRAP/),
    held,
  }),
);
