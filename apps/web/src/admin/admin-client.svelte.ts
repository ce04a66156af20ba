import type { AdminView, CensusView, MatchSummary, NetworkDials, RosterView } from "@nearfield/control/admin-view";
import type { Authority, Mode } from "@nearfield/rules";
import { changedDials } from "./dials.ts";
import { takeToken } from "./token.ts";

const REFRESH_MS = 1000;
const TIMEOUT_MS = 10_000;
const TOKEN_SHAPE = /^[\w.-]+$/;
const UNANSWERED = "The world did not answer, so that may not have been carried out.";

/** The world's own words on why it would not do something. */
class Refused extends Error {}

/** The running world as its admin API shows it. */
export class AdminClient {
  view: AdminView | MatchSummary | undefined = $state.raw();
  roster: RosterView | undefined = $state.raw();
  census: CensusView | undefined = $state.raw();
  status: "connecting" | "live" | "unreachable" | "locked" = $state("connecting");
  /** Why the last change or export failed. */
  refusal: string | undefined = $state();
  #token: string | undefined;
  /** Requests go one at a time, so that an old answer never covers a new one and each change builds on the last. */
  #queue: Promise<void> = Promise.resolve();

  /** Returns the function that stops it. */
  watch(): () => void {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let stopped = false;
    const refresh = async (): Promise<void> => {
      if (this.status !== "locked") await this.#poll(() => this.#show("state"));
      if (this.status === "live") await this.#poll(() => this.#showRoster("roster"));
      if (this.status === "live") await this.#poll(() => this.#showCensus());
      if (!stopped) timer = setTimeout(refresh, REFRESH_MS);
    };
    this.unlock();
    void refresh();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }

  unlock(): void {
    this.#token = takeToken();
    this.status = TOKEN_SHAPE.test(this.#token ?? "") ? "connecting" : "locked";
  }

  setMode(mode: Mode): Promise<void> {
    return this.#change("mode", () => ({ mode }));
  }

  setCell(cell: keyof Authority, value: string | boolean): Promise<void> {
    return this.#change("mode", ({ mode, authority }) => ({ mode, cells: { ...authority, [cell]: value } }));
  }

  /** Setting what is already set starts a new span, and changes nothing else. */
  measureAfresh(): Promise<void> {
    return this.#change("mode", ({ mode, authority }) => ({ mode, cells: authority }));
  }

  /** The dials that the admin has set stay as they are. */
  setScenario(scenario: string | null): Promise<void> {
    return this.#change("network", (view) => ({ scenario, ...changedDials(view as AdminView) }));
  }

  resetDials(): Promise<void> {
    return this.#change("network", (view) => ({ scenario: (view as AdminView).network.scenario }));
  }

  setDial(dial: keyof NetworkDials, value: number): Promise<void> {
    return this.#change("network", (view) => {
      const { serverSite, credit, ...network } = (view as AdminView).network;
      return { ...network, [dial]: value };
    });
  }

  sanction(avatar: number, action: "mute" | "unmute" | "kick" | "ban", minutes?: number): Promise<void> {
    return this.#command(() =>
      this.#showRoster("sanctions", { method: "POST", body: JSON.stringify({ avatar, action, minutes }) }),
    );
  }

  lift(ban: string): Promise<void> {
    return this.#command(() => this.#showRoster(`bans/${ban}`, { method: "DELETE" }));
  }

  download(which: "current" | "last", format: "json" | "csv"): Promise<void> {
    return this.#command(async () => {
      const response = await this.#request(`matches/${which}.${format}`);
      if (!response) return;
      const link = document.createElement("a");
      link.download = /filename="?([^";]+)/.exec(response.headers.get("Content-Disposition") ?? "")?.[1] ?? "";
      link.href = URL.createObjectURL(await response.blob());
      link.click();
      URL.revokeObjectURL(link.href);
    });
  }

  #change(path: string, bodyOf: (view: MatchSummary) => object): Promise<void> {
    return this.#command(async () => {
      if (this.view) await this.#show(path, { method: "PUT", body: JSON.stringify(bodyOf(this.view)) });
    });
  }

  /** Its failure is the world's state, and passes with the next answer. */
  #poll(step: () => Promise<void>): Promise<void> {
    this.#queue = this.#queue.then(step).catch(() => {
      this.status = "unreachable";
    });
    return this.#queue;
  }

  /** Its failure is shown until the admin closes it or gives another command. */
  #command(step: () => Promise<void>): Promise<void> {
    this.refusal = undefined;
    this.#queue = this.#queue.then(step).catch((error) => {
      this.refusal = error instanceof Refused ? error.message : UNANSWERED;
    });
    return this.#queue;
  }

  async #show(path: string, init?: RequestInit): Promise<void> {
    const response = await this.#request(path, init);
    if (!response) return;
    this.view = await response.json();
    this.status = "live";
  }

  async #showRoster(path: string, init?: RequestInit): Promise<void> {
    const response = await this.#request(path, init);
    if (response) this.roster = await response.json();
  }

  async #showCensus(): Promise<void> {
    const response = await this.#request("census");
    if (response) this.census = await response.json();
  }

  async #request(path: string, init?: RequestInit): Promise<Response | undefined> {
    const headers = { Authorization: `Bearer ${this.#token}` };
    const response = await fetch(`/api/admin/${path}`, { ...init, headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (response.ok) return response;
    if (response.status !== 401) throw new Refused((await response.json()).error ?? UNANSWERED);
    this.status = "locked";
    return undefined;
  }
}
