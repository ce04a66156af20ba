/** A proxy as a process of its own: an admin port beside it, and signals that drain it. */
import { createLog, listen, urlOf, within } from "@nearfield/runtime";
import { serveAdmin } from "./admin-port.ts";
import type { LoadedSettings } from "./load-settings.ts";
import { metricsOf } from "./metrics.ts";
import { RunningProxy } from "./proxy.ts";
import { groupOf } from "./settings.ts";

export interface Listening {
  readonly port: number;
  readonly udpPort: number;
  readonly adminUrl: string;
  readonly pid: number;
}

function sendsTokenInClear(world: string): boolean {
  const { protocol, hostname } = new URL(world);
  return protocol === "http:" && !["localhost", "[::1]"].includes(hostname) && !within(["127.0.0.0/8"])(hostname);
}

/** Resolves when a signal has drained it. Rejects with an `InputError` if the world refuses its token. */
export async function runProxyService(loaded: LoadedSettings, onListening: (at: Listening) => void): Promise<void> {
  const { settings, token, tls } = loaded;
  const log = createLog("proxy", settings.logLevel);
  // The Colyseus SDK warns of every failed join on the console, and the log is JSON.
  console.warn = (...parts) => log.debug(parts.join(" "));
  const admin = await listen(settings.adminHost, settings.adminPort).catch((error: Error) => {
    throw Object.assign(error, { message: `adminHost, adminPort: ${error.message}` });
  });
  try {
    const group = groupOf(settings.multicast ?? "");
    const proxy = await RunningProxy.open({
      ...settings,
      worldUrl: settings.world,
      token,
      tls,
      maxClients: settings.maxPlayers,
      listedAs: { url: settings.publicUrl },
      limits: settings,
      group: group && { ...group, from: settings.multicastInterface, ttl: settings.multicastTtl },
      log,
    });
    serveAdmin(admin.server, metricsOf(proxy, settings.maxPlayers), () => proxy.phase, log);

    // A repeat changes nothing: npm passes on a Ctrl-C that the terminal has already sent.
    const stop = async (signal: string): Promise<void> => {
      if (proxy.phase === "draining") return;
      log.info({ signal, connections: proxy.membership?.admission.connected.size ?? 0 }, "draining");
      await proxy.drain(settings.drainSeconds * 1000);
      await proxy.close();
    };
    for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, stop);

    const { port, endpoint } = proxy.ports;
    const at = { port, udpPort: endpoint.port, adminUrl: urlOf(settings.adminHost, admin.port) };
    log.info({ ...at, host: settings.host, world: settings.world }, "listening");
    if (sendsTokenInClear(settings.world)) log.warn("the world's URL is not https, so the token travels unencrypted");
    onListening({ ...at, pid: process.pid });
    await proxy.ended;
    log.info("stopped");
  } finally {
    admin.server.close();
    admin.server.closeAllConnections();
  }
}
