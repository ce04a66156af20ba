import { setTimeout as sleep } from "node:timers/promises";
import { askDirectory, type Directory, type Enrolment, enrol, type Holder, TokenRefused } from "@nearfield/control";
import { installedGames } from "@nearfield/games";
import type { InputError } from "@nearfield/world";

const RETRY_MS = { first: 100, longest: 1000 };

/**
 * Knows where the world's rooms are, by keeping a question open at every one of its servers. A server that dies or is
 * cut off says nothing, but the one that takes its rooms does, so no silence has to be timed.
 */
export class WorldWatch {
  /** With the rooms that have a new holder. A new run moves them all. */
  onChange: ((moved: readonly string[]) => void) | undefined;
  readonly #refusal = Promise.withResolvers<InputError>();
  readonly refused = this.#refusal.promise;
  readonly worldUrl: string;
  readonly #token: string;
  readonly #closed: AbortSignal;
  readonly #watched = new Set<string>();
  #run: Pick<Directory, "world" | "serial"> | undefined;
  #servers: readonly string[] = [];
  #holders = new Map<string, Holder>();

  constructor(worldUrl: string, token: string, closed: AbortSignal) {
    this.worldUrl = worldUrl;
    this.#token = token;
    this.#closed = closed;
  }

  get world(): string | undefined {
    return this.#run?.world;
  }

  /** Throws if there is nowhere to go. */
  urlOf(room: string): string {
    const holder = this.#holders.get(room);
    if (!holder) throw new Error(`no server holds ${room}`);
    const url = holder.url ?? this.worldUrl;
    if (!this.#mayCall(url)) throw new Error(`the world is https, and its server ${url} is not`);
    return url;
  }

  /** From whichever server answers first for the newest run. */
  async enrol(): Promise<Enrolment> {
    const attempts = [...new Set([this.worldUrl, ...this.#servers])].map(async (url) => {
      const enrolment = await enrol(url, this.#token, installedGames()).catch((error: Error) => {
        this.#heed(url, error);
        throw error;
      });
      this.#hear(enrolment.directory);
      if (enrolment.world !== this.world) throw new Error(`${url} is in an earlier run of the world`);
      return enrolment;
    });
    return Promise.any(attempts).catch(({ errors }: AggregateError) => Promise.reject(errors[0]));
  }

  /** The world has said that it will not have this proxy. */
  giveUp(refusal: InputError): void {
    this.#refusal.resolve(refusal);
  }

  /** The token goes with every call, so none is made less safely than the operator chose. */
  #mayCall(url: string): boolean {
    return url.startsWith("https:") || !this.worldUrl.startsWith("https:");
  }

  /** Another world may have taken a dead server's address, so only the world's own URL can disown a token. */
  #heed(url: string, error: Error): void {
    if (error instanceof TokenRefused && (error.revoked || url === this.worldUrl)) this.giveUp(error);
  }

  #hear({ world, serial, servers, rooms }: Directory): void {
    if (world !== this.world) {
      // Without Redis there is only one server, and what it says now is the newest, whatever its clock says.
      if (servers.length > 0 && this.#run && serial < this.#run.serial) return;
      this.#run = { world, serial };
      this.#holders = new Map();
    }
    const moved = Object.entries(rooms).filter(([room, { fence }]) => fence > (this.#holders.get(room)?.fence ?? 0));
    for (const [room, holder] of moved) this.#holders.set(room, holder);
    this.#servers = servers.filter((url) => this.#mayCall(url));
    for (const url of [this.worldUrl, ...this.#servers]) void this.#watch(url);
    this.onChange?.(moved.map(([room]) => room));
  }

  /** Until the server is both unreachable and no longer listed. */
  async #watch(url: string): Promise<void> {
    if (this.#watched.has(url)) return;
    this.#watched.add(url);
    let version = "";
    let waitMs = RETRY_MS.first;
    while (!this.#closed.aborted) {
      try {
        const answer = await askDirectory(url, this.#token, version, this.#closed);
        version = answer.version;
        waitMs = RETRY_MS.first;
        this.#hear(answer.directory);
      } catch (error) {
        this.#heed(url, error as Error);
        if (url !== this.worldUrl && !this.#servers.includes(url)) break;
        await sleep(waitMs, undefined, { ref: false });
        waitMs = Math.min(2 * waitMs, RETRY_MS.longest);
      }
    }
    this.#watched.delete(url);
  }
}
