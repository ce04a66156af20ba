/** The two ways in which a page connects. `url` has `/rtc` and `/ws` under it: a proxy's own port, or the relay. */
import { once } from "node:events";
import { saysBusy, sendOffer, socketTo } from "@nearfield/client";
import type { ProxyEndpoint } from "@nearfield/control";
import { whenOpen } from "@nearfield/proxy/data-channel";
import { coresIn, RtcEndpoint } from "@nearfield/rtc";
import { BUSY, type Connection, datagramsOver, reasonOf } from "@nearfield/runtime";
import { InputError } from "@nearfield/world";
import { candidatesIn, explainSilence, placesIn } from "./candidates.ts";
import { Fault } from "./fault.ts";

export interface Call extends ProxyEndpoint {
  /** The local address for UDP. */
  readonly host: string;
  readonly timeoutMs: number;
  /** Whose UDP port to use. The first core's by default. */
  readonly core?: number;
  readonly onCores?: (cores: number) => void;
}

export type Use = (connection: Connection) => Promise<number>;

const OUT_OF_CPU = "The proxy or a server is out of CPU, and refuses newcomers. Its log says which.";

function faultOfStatus(url: string, status: number): Fault {
  if (status === 401)
    return new Fault(
      "bad-ticket",
      "The proxy refuses a fresh ticket. Check its clock, and that `publicUrl` is its own.",
    );
  if (status === 403) return new Fault("not-allowed", "This machine's address may not play here. See `allow`.");
  if (status === 503 || status === 429) {
    return new Fault("busy", "The proxy is full, draining, away from its world, or at a limit for this address.");
  }
  return new Fault("bad-answer", `${url} answered ${status}, as no working proxy does. Check \`publicUrl\`.`);
}

async function signal(call: Call, sdp: string): Promise<string> {
  const { url, timeoutMs } = call;
  const response = await sendOffer(call, sdp, timeoutMs).catch((error: Error) => {
    const advice = "Check `publicUrl`, the certificate, and that the TCP port is open.";
    throw new Fault("http-unreachable", `Cannot reach ${url} (${reasonOf(error)}). ${advice}`);
  });
  if (call.core && response.status === 400) {
    throw new Fault("udp-unreachable", "The proxy cannot open that core's UDP port. Its log says why.");
  }
  if (await saysBusy(response)) throw new Fault("busy", OUT_OF_CPU);
  if (!response.ok) throw faultOfStatus(url, response.status);
  const answer = (await response.json().catch(() => undefined)) as { sdp?: unknown } | undefined;
  if (typeof answer?.sdp === "string") return answer.sdp;
  throw new Fault("bad-answer", `What ${url} answered is not a proxy's answer. Check \`publicUrl\`.`);
}

export async function overWebRtc(call: Call, use: Use): Promise<number> {
  const { host, timeoutMs } = call;
  // Signalling and the handshake each get the whole wait, so the endpoint's own deadline must not come first.
  const endpoint = await RtcEndpoint.listen({ host, port: 0, handshakeTimeoutMs: 3 * timeoutMs }).catch(
    (error: Error) => {
      throw new InputError(`--host: ${error.message}`);
    },
  );
  let deadline: NodeJS.Timeout | undefined;
  try {
    const { sdp, channel, accept } = await endpoint.offer(call.core ?? 0);
    const answer = await signal(call, sdp);
    call.onCores?.(coresIn(answer));
    if (candidatesIn(answer).length === 0) throw new Fault("udp-unreachable", explainSilence(answer, 0));
    const opened = Promise.withResolvers<Connection | undefined>();
    void whenOpen(channel, opened.resolve).then(() => opened.resolve(undefined));
    await accept(answer).catch((error: Error) => {
      throw new Fault("bad-answer", `${placesIn(answer)}. ${error.message}. For IPv6, try --host ::`);
    });
    deadline = setTimeout(opened.resolve, timeoutMs, undefined);
    const connection = await opened.promise;
    if (!connection) throw new Fault("udp-unreachable", explainSilence(answer, call.core ?? 0));
    return await use(connection);
  } finally {
    clearTimeout(deadline);
    await endpoint.close();
  }
}

export async function overWebSocket(call: Call, use: Use): Promise<number> {
  const { url, timeoutMs } = call;
  const socket = socketTo(call, timeoutMs);
  const connection = datagramsOver(socket);
  const refused = new Promise<never>((_resolve, reject) => {
    socket.once("unexpected-response", (_request, { statusCode = 0 }) => reject(faultOfStatus(url, statusCode)));
    socket.once("close", (code) => code === BUSY.closeCode && reject(new Fault("busy", OUT_OF_CPU)));
  });
  const opened = once(socket, "open").catch((error: Error) => {
    throw new Fault("websocket-unreachable", `Cannot open a WebSocket to ${url} (${reasonOf(error)}).`);
  });
  try {
    await Promise.race([opened, refused]);
    return await Promise.race([use(connection), refused]);
  } finally {
    socket.terminate();
  }
}
