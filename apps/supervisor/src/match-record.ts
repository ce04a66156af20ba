import type { MatchView, SpanView } from "@nearfield/control/admin-view";
import type { BotFigures } from "@nearfield/crowd/bot-watch";
import type { Authority, Mode } from "@nearfield/rules";
import type { ServerEvent } from "@nearfield/server";
import { type EmulatedNetwork, viewOfNetwork } from "./emulated-network.ts";
import type { Tally } from "./tally.ts";

/** Past this many the oldest spans go. The whole match's metrics still count them. */
export const MAX_SPANS = 200;
/** A span between two clicks measures nothing, and only the export has it. */
const BRIEF_SECONDS = 2;

/** What the admin can change. */
export interface Setup {
  readonly mode: Mode;
  readonly authority: Authority;
  readonly network: EmulatedNetwork;
}

interface Span extends Setup {
  readonly number: number;
  readonly cause: SpanView["cause"];
  readonly tally: Tally;
}

/** One match: its metrics as a whole, and for each span between two of the admin's changes. */
export class MatchRecord {
  readonly number: number;
  readonly startedAt = new Date().toISOString();
  readonly #newTally: () => Tally;
  readonly #whole: Tally;
  readonly #spans: Span[] = [];
  /** By item, the newest generation that has been taken. */
  readonly #taken = new Map<number, number>();

  constructor(number: number, setup: Setup, newTally: () => Tally) {
    this.number = number;
    this.#newTally = newTally;
    this.#whole = newTally();
    this.change("start", setup);
  }

  get over(): boolean {
    return !this.#whole.open;
  }

  get openTallies(): Tally[] {
    return this.over ? [] : [this.#whole, (this.#spans.at(-1) as Span).tally];
  }

  change(cause: Span["cause"], setup: Setup): void {
    if (this.over) return;
    const last = this.#spans.at(-1);
    last?.tally.close();
    this.#spans.push({ ...setup, number: (last?.number ?? 0) + 1, cause, tally: this.#newTally() });
    if (this.#spans.length > MAX_SPANS) this.#spans.shift();
  }

  handleBotsRestart(setup: Setup): void {
    if (this.over) return;
    this.#whole.handleBotsRestart();
    this.change("bots", setup);
  }

  end(): void {
    for (const tally of this.openTallies) tally.close();
  }

  handleServerEvent(event: ServerEvent): void {
    if (event.type === "take") {
      // An item that two players both got is one pickup.
      if (event.generation <= (this.#taken.get(event.item) ?? -1)) return;
      this.#taken.set(event.item, event.generation);
    }
    for (const tally of this.openTallies) tally.handleServerEvent(event);
  }

  /** A tally's last figures arrive just after it has closed. */
  handleBotFigures(report: BotFigures): void {
    for (const [id, figures] of report) {
      const tally = id === this.#whole.id ? this.#whole : this.#spans.findLast((span) => span.tally.id === id)?.tally;
      if (tally) tally.botFigures = figures;
    }
  }

  view(): MatchView {
    const match = this.describe(viewOfNetwork);
    const spans = match.spans.filter(
      (span) => span.seconds >= BRIEF_SECONDS || span.cause === "bots" || span === match.spans.at(-1),
    );
    return { ...match, spans };
  }

  describe<Network>(networkOf: (network: EmulatedNetwork) => Network) {
    const whole = this.#whole;
    const spans = this.#spans.map(({ number, cause, mode, authority, network, tally }) => ({
      number,
      cause,
      fromSeconds: Math.round(tally.openedMs - whole.openedMs) / 1000,
      seconds: tally.seconds,
      mode,
      authority,
      network: networkOf(network),
      metrics: tally.metrics(),
    }));
    const { seconds, sinceBotsRestart } = whole;
    return { number: this.number, over: this.over, seconds, metrics: whole.metrics(), sinceBotsRestart, spans };
  }
}
