/** Every sound in the game, as notes for a small synthesiser. */

export interface Note {
  readonly wave: OscillatorType | "noise";
  /** A pitch, or for noise the centre of its band. It slides to `toHz`. */
  readonly hz: number;
  readonly toHz?: number;
  readonly atMs?: number;
  readonly lengthMs: number;
  readonly gain: number;
}

function tune(wave: OscillatorType, stepMs: number, gain: number, pitches: readonly number[]): Note[] {
  return pitches.map((hz, step) => ({ wave, hz, atMs: step * stepMs, lengthMs: stepMs * 2.6, gain }));
}

export const CUES = {
  sword: [{ wave: "noise", hz: 900, toHz: 3400, lengthMs: 150, gain: 0.6 }],
  arrow: [
    { wave: "triangle", hz: 420, toHz: 150, lengthMs: 100, gain: 0.35 },
    { wave: "noise", hz: 4200, toHz: 1800, lengthMs: 160, gain: 0.25 },
  ],
  bolt: [
    { wave: "sine", hz: 330, toHz: 1100, lengthMs: 260, gain: 0.25 },
    { wave: "triangle", hz: 500, toHz: 1650, atMs: 30, lengthMs: 220, gain: 0.12 },
  ],
  hit: [
    { wave: "noise", hz: 1500, toHz: 400, lengthMs: 80, gain: 0.6 },
    { wave: "sine", hz: 190, toHz: 70, lengthMs: 110, gain: 0.5 },
  ],
  hurt: [
    { wave: "sawtooth", hz: 170, toHz: 60, lengthMs: 190, gain: 0.3 },
    { wave: "noise", hz: 700, toHz: 200, lengthMs: 140, gain: 0.7 },
  ],
  kill: tune("square", 60, 0.1, [659, 988, 1319]),
  death: tune("triangle", 150, 0.4, [392, 311, 262, 196]),
  spawn: tune("sine", 60, 0.25, [392, 523, 784]),
  pickup: tune("triangle", 60, 0.3, [988, 1319]),
  denied: tune("square", 90, 0.08, [220, 175]),
  drink: [0, 90, 180].map((atMs): Note => ({ wave: "sine", hz: 260 + atMs, toHz: 700, atMs, lengthMs: 90, gain: 0.4 })),
  flagWon: tune("triangle", 95, 0.35, [523, 659, 784, 1047]),
  flagLost: tune("triangle", 130, 0.3, [466, 392, 311]),
  mark: tune("sine", 110, 0.25, [1175, 1175]),
  chat: tune("sine", 40, 0.15, [880]),
  victory: tune("triangle", 150, 0.4, [523, 523, 659, 784, 659, 784, 1047]),
  defeat: tune("triangle", 240, 0.35, [440, 415, 392, 294]),
} satisfies Record<string, readonly Note[]>;

export type Cue = keyof typeof CUES;
