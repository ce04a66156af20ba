import { RTCDtlsTransport } from "werift";
import type { Address } from "../addresses.ts";
import { type AnswerOptions, type RtcAnswer, RtcEndpoint, type RtcEndpointOptions } from "../endpoint.ts";
import { MAX_ADDRESSES_PER_CHANNEL } from "../limits.ts";
import { coreAskedFor, readSdp, SdpError, withCoreCount, writeSdp } from "../sdp.ts";
import { SharedPort } from "../shared-port.ts";
import { BusyMeter, SAMPLE_MS } from "./busy-meter.ts";
import { sharedNumber } from "./crossing.ts";
import { ExtraCore } from "./extra-core.ts";
import type { WorkerSetup } from "./notes.ts";
import { mainGate } from "./race.ts";
import { RacedChannel } from "./raced-channel.ts";

export interface RtcPoolOptions extends RtcEndpointOptions {
  /** The most threads, the calling one included. Thread n listens on `port` + n, or on any port if `port` is 0. */
  readonly cores: number;
  /** A thread that is busy for this share of its time is spared new channels. Half by default. */
  readonly busyShare?: number | undefined;
  /** Told of a core that cannot be used, and of a worker's death. */
  readonly warn?: ((problem: string) => void) | undefined;
}

/**
 * An endpoint that hands new channels to worker threads while its own thread is busy, and has none until then.
 *
 * Such an answer names the worker's port first and the endpoint's own port second, so a peer that cannot reach the
 * one is served on the other within the same handshake.
 */
export class RtcPool extends RtcEndpoint {
  readonly #extras: readonly ExtraCore[];
  readonly #busyShare: number;
  readonly #busy = new BusyMeter(performance);
  readonly #sampler: NodeJS.Timeout | undefined;
  #closing = false;

  static override async listen(options: RtcPoolOptions): Promise<RtcPool> {
    const { privateKey, certPem, signatureHash } = await RTCDtlsTransport.SetupCertificate();
    const certificate = { privateKey, certPem, signatureHash };
    return SharedPort.serve(options.host, options.port, (port) => new RtcPool(port, options, certificate));
  }

  private constructor(port: SharedPort, options: RtcPoolOptions, certificate: WorkerSetup["certificate"]) {
    const { cores, busyShare = 0.5, warn = () => {}, ...shared } = options;
    super(port, shared);
    this.#busyShare = busyShare;
    this.#extras = Array.from({ length: cores - 1 }, (_, index) => {
      const own = { ...shared, host: port.host, port: shared.port === 0 ? 0 : shared.port + index + 1 };
      return new ExtraCore({ options: own, certificate }, warn);
    });
    this.#sampler = cores > 1 ? setInterval(() => this.#sample(), SAMPLE_MS).unref() : undefined;
  }

  /** How busy the least busy extra core is. 0 while one has no worker yet, and where there is none to use. */
  get extraBusyShare(): number {
    const usable = this.#extras.filter((core) => core.problem === undefined);
    return usable.length === 0 ? 0 : Math.min(...usable.map(({ thread }) => thread?.busy.share ?? 0));
  }

  override async answer(offerSdp: string, options: AnswerOptions = {}): Promise<RtcAnswer> {
    // First, so that a bad offer starts no worker.
    readSdp(offerSdp);
    const asked = coreAskedFor(offerSdp);
    if (asked === undefined) return this.#answerOn(this.#choose(), offerSdp, options, true);
    const { sdp, channel } = await this.#answerOn(await this.#demand(asked), offerSdp, options, false);
    return { sdp: withCoreCount(sdp, this.#extras.length + 1), channel };
  }

  override async close(): Promise<void> {
    this.#closing = true;
    clearInterval(this.#sampler);
    await Promise.all([super.close(), ...this.#extras.map(({ thread }) => thread?.stop())]);
  }

  async #answerOn(
    core: ExtraCore | undefined,
    offerSdp: string,
    options: AnswerOptions,
    withFirstPort: boolean,
  ): Promise<RtcAnswer> {
    const race = sharedNumber();
    const onMain = await super.answer(offerSdp, { ...options, ...(core && { gate: mainGate(race) }) });
    const { thread } = core ?? {};
    const port = thread?.port;
    if (!core || !thread || port === undefined) return onMain;

    const answer = readSdp(onMain.sdp);
    const order = { offerSdp, credentials: { username: answer.username, password: answer.password }, race };
    // A peer that asks for a core and then comes by the first port must not put that core out of use.
    const count = (byWorker: boolean): unknown => withFirstPort && core.countArrival(byWorker);
    const channel = new RacedChannel(onMain.channel, thread, order, count);
    await channel.ready;
    if (channel.state === "closed") throw new Error("The channel closed during signalling");
    const first = answer.candidates.slice(0, MAX_ADDRESSES_PER_CHANNEL / 2);
    const candidates = [...first.map(([host]): Address => [host, port]), ...(withFirstPort ? first : [])];
    return { sdp: writeSdp({ ...answer, candidates }), channel };
  }

  /** Undefined for this thread, which also serves while a new worker starts. */
  #choose(): ExtraCore | undefined {
    if (this.#closing || this.#busy.share < this.#busyShare) return undefined;
    const shareOf = (core: ExtraCore | undefined): number => core?.thread?.busy.share ?? Number.POSITIVE_INFINITY;
    const usable = this.#extras.filter((core) => core.problem === undefined);
    const running = usable.filter(({ thread }) => thread).sort((a, b) => shareOf(a) - shareOf(b));
    if (shareOf(running[0]) > this.#busyShare) usable.find(({ thread }) => !thread)?.start();
    return running.find(({ thread }) => thread?.port !== undefined);
  }

  async #demand(number: number): Promise<ExtraCore | undefined> {
    if (number === 0 || this.#closing) return undefined;
    const core = this.#extras[number - 1];
    if (!core) throw new SdpError("The offer asks for a core that is not in use");
    // A failed start is not repeated at a caller's wish, since each costs as much as thirty handshakes.
    if (core.problem !== undefined && !core.thread) throw new SdpError(core.problem);
    const thread = core.start();
    await thread.started;
    if (thread.port !== undefined) return core;
    throw new SdpError((await thread.ended)?.message ?? "That core's worker is stopping");
  }

  #sample(): void {
    this.#busy.sample();
    for (const core of this.#extras) core.sample();
  }
}
