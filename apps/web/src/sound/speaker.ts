import { CUES, type Cue, type Note } from "./cues.ts";

/** A crowd would otherwise start the same cue dozens of times at once. */
const REPEAT_GAP_S = 0.16;
const VOLUME = 0.45;

interface Output {
  readonly context: AudioContext;
  readonly mix: AudioNode;
  readonly noise: AudioBuffer;
}

function openOutput(): Output {
  const context = new AudioContext();
  const mix = new DynamicsCompressorNode(context);
  mix.connect(context.destination);
  const noise = context.createBuffer(1, context.sampleRate / 2, context.sampleRate);
  noise.copyToChannel(
    new Float32Array(noise.length).map(() => Math.random() * 2 - 1),
    0,
  );
  return { context, mix, noise };
}

export class Speaker {
  readonly #playedAtS = new Map<Cue, number>();
  #output: Output | undefined;

  /** Browsers let sound start only from a click, a tap or a key. */
  unlock(): void {
    this.#output ??= openOutput();
    if (this.#output.context.state !== "running") void this.#output.context.resume();
  }

  /** `loudness` runs from 0 to 1, and `pan` from -1 (left) to 1. */
  play(cue: Cue, loudness = 1, pan = 0): void {
    if (this.#output?.context.state !== "running") return;
    const { context, mix } = this.#output;
    const faint = loudness < 1;
    if (faint && context.currentTime - (this.#playedAtS.get(cue) ?? -1) < REPEAT_GAP_S) return;
    this.#playedAtS.set(cue, context.currentTime);
    const panner = new StereoPannerNode(context, { pan });
    panner.connect(mix);
    for (const note of CUES[cue]) sound(this.#output, note, loudness * VOLUME, panner);
  }
}

function sound({ context, noise }: Output, note: Note, volume: number, into: AudioNode): void {
  const startS = context.currentTime + (note.atMs ?? 0) / 1000;
  const endS = startS + note.lengthMs / 1000;
  const voice =
    note.wave === "noise"
      ? new BiquadFilterNode(context, { type: "bandpass" })
      : new OscillatorNode(context, { type: note.wave });
  const source = voice instanceof OscillatorNode ? voice : new AudioBufferSourceNode(context, { buffer: noise });
  if (source !== voice) source.connect(voice);
  voice.frequency.setValueAtTime(note.hz, startS).exponentialRampToValueAtTime(note.toHz ?? note.hz, endS);
  const envelope = new GainNode(context, { gain: 0 });
  envelope.gain
    .setValueAtTime(0, startS)
    .linearRampToValueAtTime(note.gain * volume, startS + 0.008)
    .exponentialRampToValueAtTime(0.001, endS);
  voice.connect(envelope).connect(into);
  source.start(startS);
  source.stop(endS);
}
