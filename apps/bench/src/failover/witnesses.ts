/** A crowd of witnesses in a running world. They kill a process, and time its absence as players feel it. */
import { setTimeout as sleep } from "node:timers/promises";
import { Crowd } from "@nearfield/crowd/crowd";
import { createLog } from "@nearfield/runtime";
import waitFor from "p-wait-for";
import { openDataChannel } from "../load/data-channel.ts";
import { spreadOf } from "../spread.ts";
import { type Audit, Ledger } from "./ledger.ts";
import { MATCH_ROOM, type Outage, roomOf, type ServerOutage, ServerSilence } from "./outage.ts";
import { type Claim, type Hear, Witness } from "./witness.ts";

export { MATCH_ROOM };

const PATIENCE_MS = 30_000;
const ASK_GAP_MS = 25;
/** Claims are saved up for this long and then sent together. It is well within what a proxy lets a claim be late. */
const VOLLEY_MS = 500;
/** The signal follows a volley after a random part of this, so that it finds the claims at different stages. */
const FLIGHT_MS = 12;
/** How long points may be on their way, once every claim has had its answer. */
const PAYMENT_MS = 5000;

export interface Blow {
  readonly pid: number;
  readonly signal: "SIGKILL" | "SIGSTOP";
}

async function until(what: () => string, holds: () => boolean | Promise<boolean>, interval = 5): Promise<void> {
  await waitFor(holds, { interval, timeout: PATIENCE_MS }).catch(() => {
    throw new Error(`Waited ${PATIENCE_MS / 1000} s for ${what()}`);
  });
}

function namesOf(witnesses: Iterable<Witness>): string {
  return [...witnesses].map(({ name }) => name).join(", ");
}

function proxyOf({ bot }: Witness): number | undefined {
  return bot.session.proxy;
}

export class Witnesses {
  private readonly ledger = new Ledger();
  private readonly all: Witness[] = [];
  private hear: Hear | undefined;
  private asks = 0;

  /** They join with tickets and by WebRTC, and change proxy by the same rules as the page. */
  async join(worldUrl: string, players: number, localAddress: string): Promise<void> {
    const log = createLog("witnesses", "error");
    const crowd = await Crowd.open({ worldUrl, log, open: (door) => openDataChannel(door, localAddress) });
    for (let index = 0; index < players; index++) {
      const witness = new Witness(crowd, index, this.ledger, (from, testimony) => this.hear?.(from, testimony));
      this.all.push(witness);
      await until(
        () => `${witness.name} to play`,
        () => witness.client.playing,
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
  async killProxy(blow: Blow, proxy: number): Promise<Outage> {
    const avatars = new Map(
      this.all.filter((each) => proxyOf(each) === proxy).map((each) => [each, each.client.player.avatar]),
    );
    const absent = new Set(avatars.keys());
    const { sinceMs, claimsInFlight } = await this.strike(blow, (witness) => absent.has(witness));
    const outage = { ms: 0, claimsInFlight, claimsMeanwhile: 0, rejoined: 0 };
    this.hear = (witness, { type }) => {
      if (type !== "joined") return;
      outage.rejoined++;
      if (!absent.delete(witness)) return;
      outage.ms = performance.now() - sinceMs;
      outage.claimsMeanwhile += [...witness.claims.values()].filter(({ madeMs }) => madeMs > sinceMs).length;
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
  async killServer(blow: Blow, rooms: readonly string[]): Promise<ServerOutage> {
    const { sinceMs, claimsInFlight } = await this.strike(blow, (_, { server }) => rooms.includes(roomOf(server)));
    const silence = new ServerSilence(rooms, sinceMs, this.all.map(proxyOf));
    this.hear = (witness, testimony) => silence.hear(proxyOf(witness), testimony);
    const isOver = (): boolean => {
      for (const witness of this.all)
        for (const claim of witness.claims.values()) silence.want(proxyOf(witness), claim);
      if (rooms.includes(MATCH_ROOM)) this.askBoard(this.all[this.asks++ % this.all.length] as Witness);
      return silence.over;
    };
    await until(() => `an answer from ${silence.silentRoutes.join(", ") || "any region"}`, isOver, ASK_GAP_MS);
    this.hear = undefined;
    return { ...silence.outage, claimsInFlight };
  }

  /** Resolves once they have been granted as many pickups as there are players. */
  async gather(): Promise<void> {
    let granted = 0;
    for (const witness of this.all) witness.gathering = true;
    this.hear = (_, testimony) => {
      if (testimony.type === "answer" && testimony.won) granted++;
    };
    await until(
      () => `pickups, and had ${granted}`,
      () => granted >= this.all.length,
    );
    this.hear = undefined;
  }

  /** Stops the players, lets every claim have its answer, and accounts for all that was confirmed since the last audit. */
  async audit(): Promise<Audit> {
    for (const witness of this.all) witness.gathering = false;
    const busy = (): Witness[] => this.all.filter(({ idle }) => !idle);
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

  private askBoard(witness: Witness): void {
    witness.bot.session.act((nowMs) => witness.client.ask("board", nowMs));
  }

  private async scores(): Promise<Map<string, number>> {
    for (const witness of this.all) witness.boardScore = undefined;
    const waiting = (): Witness[] => this.all.filter(({ boardScore }) => boardScore === undefined);
    const haveAll = (): boolean => {
      for (const witness of waiting()) this.askBoard(witness);
      return waiting().length === 0;
    };
    await until(() => `the board to reach ${namesOf(waiting())}`, haveAll, 250);
    return new Map(this.all.map(({ name, boardScore = 0 }) => [name, boardScore]));
  }

  /** Sends the signal just behind a volley of the claims that `matter`, while most of them have no answer. */
  private async strike(
    { pid, signal }: Blow,
    matters: (witness: Witness, claim: Claim) => boolean,
  ): Promise<{ sinceMs: number; claimsInFlight: number }> {
    for (const witness of this.all) witness.gathering = true;
    const inFlight = (): number =>
      this.all.flatMap((each) => [...each.claims.values()].filter((claim) => matters(each, claim))).length;
    const volley = async (): Promise<boolean> => {
      const releases = this.all.map((witness) => ({ session: witness.bot.session, release: witness.holdClaims() }));
      await sleep(VOLLEY_MS);
      const sent = inFlight();
      for (const { session, release } of releases) session.act(release);
      const dueMs = performance.now() + Math.random() * FLIGHT_MS;
      while (performance.now() < dueMs && inFlight() === sent) await sleep(1);
      return inFlight() > sent / 2;
    };
    await until(() => "a claim that depends on the process", volley);
    const blow = { sinceMs: performance.now(), claimsInFlight: inFlight() };
    process.kill(pid, signal);
    return blow;
  }
}
