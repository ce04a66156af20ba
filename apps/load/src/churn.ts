/** Players who come and go in every way that a proxy must clear up after. */
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { startingAt, type WorldRoute } from "@nearfield/client";
import { fetchTickets, relayPathOf } from "@nearfield/control";
import type { Crowd } from "@nearfield/crowd/crowd";
import { createRandom } from "@nearfield/world";
import type { Urls } from "./soak-world.ts";
import { until } from "./until.ts";
import type { Watchers } from "./watchers.ts";
import { TRANSPORTS, type Transport, Wire } from "./wire.ts";

export const ENDINGS = ["leave", "vanish", "abandon", "return"] as const;
export type Ending = (typeof ENDINGS)[number];

const JOIN_WITHIN_MS = 15_000;
const NEW_RUN_WITHIN_MS = 10_000;
/** Long enough for a polite goodbye to pass the wire before it is cut. */
const GOODBYE_MS = 200;
/** The stages at which a WebRTC handshake is given up: before any datagram, and within ICE or DTLS. */
const ABANDON_AFTER_DATAGRAMS = [0, 1, 3];

interface Visit {
  readonly index: number;
  readonly ending: Ending;
  readonly transport: Transport;
  readonly route: WorldRoute;
}

/** Every sixteen visits in a row hold each ending over each transport and route. */
function visitOf(index: number): Visit {
  return {
    index,
    ending: ENDINGS[index % 4] as Ending,
    transport: TRANSPORTS[(index >> 2) % 2] as Transport,
    route: (index >> 3) % 2 === 0 ? "direct" : "relay",
  };
}

export class Churn {
  /** Those that went as planned. */
  readonly visits = Object.fromEntries(ENDINGS.map((ending) => [ending, { webrtc: 0, websocket: 0 }])) as Record<
    Ending,
    Record<Transport, number>
  >;
  /** How many went wrong, by cause. */
  readonly failures = new Map<string, number>();
  readonly #urls: Urls;
  readonly #watchers: Watchers;
  readonly #visitSeconds: number;
  readonly #random = createRandom(1);
  #started = 0;

  constructor(urls: Urls, watchers: Watchers, visitSeconds: number) {
    this.#urls = urls;
    this.#watchers = watchers;
    this.#visitSeconds = visitSeconds;
  }

  /** Keeps this many visits under way until the signal, and resolves when the last has ended. */
  async run(players: number, signal: AbortSignal): Promise<void> {
    const visitInTurn = async (): Promise<void> => {
      while (!signal.aborted) {
        const crowd = await this.#watchers.ready();
        const visit = visitOf(this.#started++);
        const linger = (): Promise<void> =>
          sleep((0.5 + this.#random()) * this.#visitSeconds * 1000, undefined, { signal }).catch(() => {});
        try {
          await (visit.ending === "abandon" ? this.#abandon(visit) : this.#play(visit, crowd, linger));
          this.visits[visit.ending][visit.transport]++;
        } catch (error) {
          // The end of a run ends its visits, through no fault of the world's.
          if (await until(() => (this.#watchers.crowd ?? crowd) !== crowd, NEW_RUN_WITHIN_MS)) continue;
          const cause = `${visit.ending} over ${visit.transport}: ${(error as Error).message}`;
          this.failures.set(cause, (this.failures.get(cause) ?? 0) + 1);
        }
      }
    };
    await Promise.all(Array.from({ length: players }, visitInTurn));
  }

  #urlOf(proxy: number, route: WorldRoute): string {
    return (route === "direct" && this.#urls.proxyUrls[proxy]) || this.#urls.worldUrl + relayPathOf(proxy);
  }

  async #play({ index, ending, transport, route }: Visit, crowd: Crowd, linger: () => Promise<void>): Promise<void> {
    const wires: Wire[] = [];
    const cut = (): void => wires.forEach((wire) => void wire.cut());
    const bot = crowd.addBot({
      index,
      choose: startingAt(Math.floor(this.#random() * 2 ** 16)),
      open: ({ proxy, ticket }) => {
        const wire = new Wire();
        wires.push(wire);
        return wire.open({ url: this.#urlOf(proxy, route), ticket }, transport);
      },
    });
    const { client, session } = bot;
    const awaitThat = async (holds: () => boolean, fault: string): Promise<void> => {
      await until(() => bot.ending !== undefined || holds(), JOIN_WITHIN_MS);
      if (bot.ending !== undefined) throw new Error(`its session ended: ${bot.ending}`);
      if (!holds()) throw new Error(fault);
    };
    try {
      await awaitThat(() => client.playing, "could not join");
      await linger();
      await awaitThat(() => client.playing, "lost its proxy");
      if (ending === "return") {
        const [proxy, avatar] = [session.proxy, client.player.avatar];
        cut();
        await awaitThat(() => client.playing && session.proxy !== proxy, "did not come back through another proxy");
        if (client.player.avatar !== avatar) throw new Error("came back to another avatar");
      }
      if (ending !== "vanish") {
        session.leave();
        await sleep(GOODBYE_MS);
      }
    } finally {
      cut();
      crowd.disconnect(bot);
    }
  }

  /** A WebSocket opens and never joins. A WebRTC handshake is answered and never finished. */
  async #abandon({ index, transport, route }: Visit): Promise<void> {
    const { proxies } = await fetchTickets(this.#urls.worldUrl, { secret: randomUUID() });
    const [proxy] = startingAt(Math.floor(this.#random() * 2 ** 16))(proxies);
    if (!proxy) throw new Error("no proxy is listed");
    const url = this.#urlOf(proxy.id, route);
    const wire = new Wire(ABANDON_AFTER_DATAGRAMS[index % ABANDON_AFTER_DATAGRAMS.length]);
    try {
      await Promise.race([wire.open({ url, ticket: proxy.ticket }, transport), wire.stalled]);
    } finally {
      wire.cut();
    }
  }
}
