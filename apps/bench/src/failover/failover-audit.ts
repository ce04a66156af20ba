/** A crowd of audit bots in a running world. They kill a process, and time its absence as players feel it. */
import { setTimeout as sleep } from "node:timers/promises";
import { Crowd } from "@nearfield/crowd/crowd";
import { createLog } from "@nearfield/runtime";
import waitFor from "p-wait-for";
import { openDataChannel } from "../load/data-channel.ts";
import { spreadOf } from "../spread.ts";
import { AuditBot, type Claim, type Hear } from "./audit-bot.ts";
import { type Audit, Ledger } from "./ledger.ts";
import { MATCH_ROOM, type Outage, roomOf, type ServerOutage, ServerSilence } from "./outage.ts";

export { MATCH_ROOM };

const PATIENCE_MS = 30_000;
const ASK_GAP_MS = 25;
/** Claims are saved up for this long and then sent together. It is well within what a proxy lets a claim be late. */
const VOLLEY_MS = 500;
/** The signal follows a volley after a random part of this, so that it finds the claims at different stages. */
const FLIGHT_MS = 12;
/** How long points may be on their way, once every claim has had its answer. */
const PAYMENT_MS = 5000;

export interface KillOrder {
  readonly pid: number;
  readonly signal: "SIGKILL" | "SIGSTOP";
}

async function until(what: () => string, holds: () => boolean | Promise<boolean>, interval = 5): Promise<void> {
  await waitFor(holds, { interval, timeout: PATIENCE_MS }).catch(() => {
    throw new Error(`Waited ${PATIENCE_MS / 1000} s for ${what()}`);
  });
}

function namesOf(auditBots: Iterable<AuditBot>): string {
  return [...auditBots].map(({ name }) => name).join(", ");
}

function proxyOf({ bot }: AuditBot): number | undefined {
  return bot.session.proxy;
}

export class FailoverAudit {
  private readonly ledger = new Ledger();
  private readonly all: AuditBot[] = [];
  private hear: Hear | undefined;
  private asks = 0;

  /** They join with tickets and by WebRTC, and change proxy by the same rules as the page. */
  async join(worldUrl: string, players: number, localAddress: string): Promise<void> {
    const log = createLog("audit", "error");
    const crowd = await Crowd.open({ worldUrl, log, open: (endpoint) => openDataChannel(endpoint, localAddress) });
    for (let index = 0; index < players; index++) {
      const auditBot = new AuditBot(crowd, index, this.ledger, (from, observation) => this.hear?.(from, observation));
      this.all.push(auditBot);
      await until(
        () => `${auditBot.name} to play`,
        () => auditBot.client.playing,
      );
    }
  }

  /** The proxy of each player. */
  proxies(): (number | undefined)[] {
    return this.all.map(proxyOf);
  }

  roundTripMs(): number {
    return spreadOf(this.all.map(({ client }) => client.pingMs)).median;
  }

  /** Until each of the proxy's players plays again. It throws if one of them has another avatar. */
  async killProxy(order: KillOrder, proxy: number): Promise<Outage> {
    const avatars = new Map(
      this.all.filter((each) => proxyOf(each) === proxy).map((each) => [each, each.client.player.avatar]),
    );
    const absent = new Set(avatars.keys());
    const { sinceMs, claimsInFlight } = await this.signalDuringClaims(order, (auditBot) => absent.has(auditBot));
    const outage = { ms: 0, claimsInFlight, claimsMeanwhile: 0, rejoined: 0 };
    this.hear = (auditBot, { type }) => {
      if (type !== "joined") return;
      outage.rejoined++;
      if (!absent.delete(auditBot)) return;
      outage.ms = performance.now() - sinceMs;
      outage.claimsMeanwhile += [...auditBot.claims.values()].filter(({ madeMs }) => madeMs > sinceMs).length;
    };
    await until(
      () => `${namesOf(absent)} to play again`,
      () => absent.size === 0,
    );
    this.hear = undefined;
    const changed = avatars
      .keys()
      .filter((each) => each.client.player.avatar !== avatars.get(each))
      .toArray();
    if (changed.length > 0) throw new Error(`${namesOf(changed)} came back to another avatar`);
    return outage;
  }

  /**
   * Until each of the server's `rooms` has answered, through every proxy that wanted it, something asked after the
   * signal: a claim, or for the match room a request for the board.
   */
  async killServer(order: KillOrder, rooms: readonly string[]): Promise<ServerOutage> {
    const { sinceMs, claimsInFlight } = await this.signalDuringClaims(order, (_, { server }) =>
      rooms.includes(roomOf(server)),
    );
    const silence = new ServerSilence(rooms, sinceMs, this.all.map(proxyOf));
    this.hear = (auditBot, observation) => silence.hear(proxyOf(auditBot), observation);
    const isOver = (): boolean => {
      for (const auditBot of this.all)
        for (const claim of auditBot.claims.values()) silence.want(proxyOf(auditBot), claim);
      if (rooms.includes(MATCH_ROOM)) this.askBoard(this.all[this.asks++ % this.all.length] as AuditBot);
      return silence.over;
    };
    await until(() => `an answer from ${silence.silentRoutes.join(", ") || "any region"}`, isOver, ASK_GAP_MS);
    this.hear = undefined;
    return { ...silence.outage, claimsInFlight };
  }

  /** Resolves once they have been granted as many pickups as there are players. */
  async gather(): Promise<void> {
    let granted = 0;
    for (const auditBot of this.all) auditBot.gathering = true;
    this.hear = (_, observation) => {
      if (observation.type === "answer" && observation.won) granted++;
    };
    await until(
      () => `pickups, and had ${granted}`,
      () => granted >= this.all.length,
    );
    this.hear = undefined;
  }

  /** Stops the players, lets every claim have its answer, and accounts for all that was confirmed since the last audit. */
  async audit(): Promise<Audit> {
    for (const auditBot of this.all) auditBot.gathering = false;
    const busy = (): AuditBot[] => this.all.filter(({ idle }) => !idle);
    await until(
      () => `the claims of ${namesOf(busy())} to be answered`,
      () => busy().length === 0,
    );
    const lastMs = performance.now() + PAYMENT_MS;
    for (;;) {
      const scores = await this.scores();
      if (performance.now() > lastMs || (this.ledger.balances(scores) && busy().length === 0))
        return this.ledger.audit(scores);
    }
  }

  leave(): void {
    for (const { bot } of this.all) bot.session.leave();
  }

  private askBoard(auditBot: AuditBot): void {
    auditBot.bot.session.act((nowMs) => auditBot.client.ask("board", nowMs));
  }

  private async scores(): Promise<Map<string, number>> {
    for (const auditBot of this.all) auditBot.boardScore = undefined;
    const waiting = (): AuditBot[] => this.all.filter(({ boardScore }) => boardScore === undefined);
    const haveAll = (): boolean => {
      for (const auditBot of waiting()) this.askBoard(auditBot);
      return waiting().length === 0;
    };
    await until(() => `the board to reach ${namesOf(waiting())}`, haveAll, 250);
    return new Map(this.all.map(({ name, boardScore = 0 }) => [name, boardScore]));
  }

  /** Sends the signal just behind a volley of the claims that `matter`, while most of them have no answer. */
  private async signalDuringClaims(
    { pid, signal }: KillOrder,
    matters: (auditBot: AuditBot, claim: Claim) => boolean,
  ): Promise<{ sinceMs: number; claimsInFlight: number }> {
    for (const auditBot of this.all) auditBot.gathering = true;
    const inFlight = (): number =>
      this.all.flatMap((each) => [...each.claims.values()].filter((claim) => matters(each, claim))).length;
    const volley = async (): Promise<boolean> => {
      const releases = this.all.map((auditBot) => ({ session: auditBot.bot.session, release: auditBot.holdClaims() }));
      await sleep(VOLLEY_MS);
      const sent = inFlight();
      for (const { session, release } of releases) session.act(release);
      const dueMs = performance.now() + Math.random() * FLIGHT_MS;
      while (performance.now() < dueMs && inFlight() === sent) await sleep(1);
      return inFlight() > sent / 2;
    };
    await until(() => "a claim that depends on the process", volley);
    const order = { sinceMs: performance.now(), claimsInFlight: inFlight() };
    process.kill(pid, signal);
    return order;
  }
}
