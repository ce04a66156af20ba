import { createSocket, type Socket } from "node:dgram";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { RtcEndpoint, type RtcEndpointOptions } from "../../src/index.ts";

export const HOST = "127.0.0.1";

/** For `vi.waitFor` and `expect.poll`, on a machine that may be busy. */
export const PATIENTLY = { timeout: 20_000, interval: 5 };

export async function listen(options: Partial<RtcEndpointOptions> = {}): Promise<RtcEndpoint> {
  const endpoint = await RtcEndpoint.listen({ host: HOST, port: 0, ...options });
  onTestFinished(() => endpoint.close());
  return endpoint;
}

export async function plainSocket(): Promise<{ socket: Socket; port: number; received: Buffer[] }> {
  const socket = createSocket("udp4");
  const received: Buffer[] = [];
  socket.on("message", (datagram) => received.push(datagram));
  await once(socket.bind(0, HOST), "listening");
  onTestFinished(() => void socket.close());
  return { socket, port: socket.address().port, received };
}
