import type { Server } from "node:http";
import { RtcPool } from "@nearfield/rtc";
import { type Certificate, type Logger, listen, systemFault } from "@nearfield/runtime";
import { InputError } from "@nearfield/world";

export interface PortOptions {
  readonly host: string;
  /** 0 takes a free one. */
  readonly port: number;
  /** The same as `port` by default. */
  readonly udpPort?: number | undefined;
  readonly publicAddress?: string | undefined;
  readonly tls?: Certificate | undefined;
  /** The most threads that end WebRTC, each on the UDP port after the last. One by default. */
  readonly cores?: number | undefined;
  readonly log: Logger;
}

export interface Ports {
  readonly endpoint: RtcPool;
  readonly server: Server;
  readonly port: number;
  close(): Promise<void>;
}

/** The ports that players use. They stay open while the world comes and goes. */
export async function openPorts(options: PortOptions): Promise<Ports> {
  const { host, port, udpPort = port, publicAddress, tls, cores = 1, log } = options;
  const warn = (reason: string): void => log.warn({ reason }, "trouble with an extra core");
  const udp = { host, port: udpPort, publicAddress, cores, warn, handshakeTimeoutMs: 10_000 };
  const endpoint = await RtcPool.listen(udp).catch((error: NodeJS.ErrnoException) => {
    throw error.code === undefined
      ? new InputError(`publicAddress: ${error.message}`)
      : systemFault(error, error.message);
  });
  const http = await listen(host, port, tls && { certificate: tls, log }).catch(async (error) => {
    await endpoint.close();
    throw error;
  });
  return {
    ...http,
    endpoint,
    async close() {
      http.server.close();
      http.server.closeAllConnections();
      await endpoint.close();
    },
  };
}
