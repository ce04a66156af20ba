import type { Server } from "node:http";
import { listen } from "@nearfield/driver";
import { RtcEndpoint } from "@nearfield/rtc";
import { InputError } from "@nearfield/world";
import type { Certificate } from "./load-settings.ts";

export interface PortOptions {
  readonly host: string;
  /** 0 takes a free one. */
  readonly port: number;
  /** The same as `port` by default. */
  readonly udpPort?: number | undefined;
  readonly publicAddress?: string | undefined;
  readonly tls?: Certificate | undefined;
}

export interface Ports {
  readonly endpoint: RtcEndpoint;
  readonly server: Server;
  readonly port: number;
  close(): Promise<void>;
}

/** The two ports that players use. They stay open while the world comes and goes. */
export async function openPorts({ host, port, udpPort = port, publicAddress, tls }: PortOptions): Promise<Ports> {
  const endpoint = await RtcEndpoint.listen({ host, port: udpPort, publicAddress, handshakeTimeoutMs: 10_000 }).catch(
    ({ code, message }: NodeJS.ErrnoException) => {
      throw new InputError(code === undefined ? `publicAddress: ${message}` : message);
    },
  );
  const http = await listen(host, port, tls).catch(async (error) => {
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
