import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { describeMissingGame, type Enrolment, OtherRules, OtherVersion, TokenRefused } from "@nearfield/control";
import { installedGames } from "@nearfield/games";
import { AddressGuard, type AddressLimits, isWildcard, type Logger, reasonOf, urlOf } from "@nearfield/runtime";
import { Membership, type MembershipOptions } from "./membership.ts";
import { Multicast, type MulticastOptions } from "./multicast.ts";
import { openPlayerPort } from "./player-port.ts";
import { openPorts, type PortOptions, type Ports } from "./ports.ts";
import type { Routes } from "./routes.ts";
import { DEFAULT_LIMITS } from "./settings.ts";
import { Tally } from "./tally.ts";
import { WorldWatch } from "./world-watch.ts";

const RETRY_MS = { first: 250, longest: 4000 };

export type Phase = "waiting for the world" | "ready" | "draining";

export interface ProxyOptions extends PortOptions {
  readonly worldUrl: string;
  readonly token: string;
  readonly maxClients: number;
  /** By default the proxy is taken to be on the world's machine, and is listed at its own port. */
  readonly listedAs?: MembershipOptions["listedAs"];
  readonly limits?: AddressLimits;
  readonly trustForwarded?: readonly string[] | undefined;
  /** Used only in a replicated world. */
  readonly group?: MulticastOptions | undefined;
  /** An emulated network, asked for every message. */
  readonly routes?: () => Routes;
  readonly onServerEvent?: MembershipOptions["onServerEvent"];
  readonly log: Logger;
}

/** Keeps a proxy in its world, through every restart of that world. */
export class RunningProxy {
  readonly url: string;
  readonly ports: Ports;
  readonly multicast: Multicast | undefined;
  readonly tally = new Tally();
  /** Resolves when it is first in the match room, and so listed to players. */
  readonly listed: Promise<void>;
  /** Resolves once it is closed. Rejects, having closed it, if the world refuses its token or its rules, or plays a game that it lacks. */
  readonly ended: Promise<void>;
  readonly #closing = new AbortController();
  #membership: Membership | undefined;
  #draining = false;

  static async open(options: ProxyOptions): Promise<RunningProxy> {
    const multicast = options.group && (await Multicast.join(options.group));
    const ports = await openPorts(options).catch((error) => {
      multicast?.close();
      throw error;
    });
    return new RunningProxy(options, ports, multicast);
  }

  private constructor(options: ProxyOptions, ports: Ports, multicast: Multicast | undefined) {
    const { host, log, trustForwarded } = options;
    // A world's own bots call from the address that it listens on.
    const unlimited = [...DEFAULT_LIMITS.unlimited, ...(isIP(host) ? [host] : [])];
    const limits = options.limits ?? { ...DEFAULT_LIMITS, unlimited };
    const listed = Promise.withResolvers<void>();
    this.url = urlOf(host, ports.port);
    this.ports = ports;
    this.multicast = multicast;
    this.listed = listed.promise;
    openPlayerPort(ports.server, { admission: () => this.#membership?.admission, limits, host, trustForwarded, log });
    // It has one listener for each of the world's servers.
    setMaxListeners(0, this.#closing.signal);
    this.ended = this.#serve({
      ...options,
      watch: new WorldWatch(options.worldUrl, options.token, this.#closing.signal),
      listedAs: options.listedAs ?? (isWildcard(host) ? { port: ports.port } : { url: this.url }),
      instance: randomUUID(),
      endpoint: ports.endpoint,
      multicast,
      guard: new AddressGuard(limits),
      routes: options.routes,
      tally: this.tally,
      onListed: listed.resolve,
    }).finally(() => {
      this.#closing.abort();
      multicast?.close();
      return ports.close();
    });
  }

  get membership(): Membership | undefined {
    return this.#membership;
  }

  get phase(): Phase {
    if (this.#draining) return "draining";
    return this.#membership?.core.ready ? "ready" : "waiting for the world";
  }

  /** The share of the regions that it holds now. */
  worldShare(): number {
    return this.#membership ? this.#membership.core.regions.size / this.#membership.game.regions.count : 0;
  }

  /** Leaves the list and sends every player away. */
  async drain(withinMs: number): Promise<void> {
    this.#draining = true;
    await this.#membership?.drain(withinMs);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#membership?.stop();
    await this.ended.catch(() => {});
  }

  async #serve(options: MembershipOptions): Promise<void> {
    const { signal } = this.#closing;
    const closed = new Promise((resolve) => signal.addEventListener("abort", resolve));
    const refused = options.watch.refused.then((refusal) => Promise.reject(refusal));
    while (!signal.aborted) {
      const enrolling = this.#enrol(options);
      // A race keeps its result for as long as any entrant is pending, which would be one map for every run.
      await Promise.race([enrolling.then(() => {}), closed, refused]);
      const enrolment = signal.aborted ? undefined : await enrolling;
      if (!enrolment || this.#draining) return;
      const { rules } = enrolment.spec.settings;
      if (rules !== undefined && !installedGames().includes(rules))
        throw new OtherRules(describeMissingGame(rules, "this proxy"));
      this.#membership = new Membership(enrolment, options);
      const refusal = await Promise.race([this.#membership.ended, options.watch.refused]);
      this.#membership.stop();
      this.#membership = undefined;
      if (refusal) throw refusal;
    }
  }

  async #enrol({ watch, log }: MembershipOptions): Promise<Enrolment | undefined> {
    for (let waitMs = RETRY_MS.first; !this.#closing.signal.aborted; waitMs = Math.min(2 * waitMs, RETRY_MS.longest)) {
      try {
        return await watch.enrol();
      } catch (error) {
        if (error instanceof TokenRefused || error instanceof OtherVersion) throw error;
        log.warn({ world: watch.worldUrl, reason: reasonOf(error as Error) }, "cannot reach the world");
        await sleep(waitMs);
      }
    }
    return undefined;
  }
}

/** Resolves once the proxy is listed to players. */
export async function startProxy(options: ProxyOptions): Promise<RunningProxy> {
  const proxy = await RunningProxy.open(options);
  await Promise.race([proxy.listed, proxy.ended]);
  return proxy;
}
