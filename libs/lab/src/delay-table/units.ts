/** The units that a delay file may name. */

export interface Unit {
  readonly symbol: string;
  readonly ms: number;
}

export const MILLISECONDS: Unit = { symbol: "ms", ms: 1 };

/** Also as French, German, Spanish, Italian and the Nordic languages spell it. */
const SECONDS = "(?:s|se[ck]s?|se[ckg][ou]nd(?:[aeios]|[eo]s|e[nr])?)";

const SPELLINGS: readonly (readonly [RegExp, Unit])[] = [
  [new RegExp(`^(m|mill?i-?s?)${SECONDS}$`, "iu"), MILLISECONDS],
  [new RegExp(`^${SECONDS}$`, "iu"), { symbol: "s", ms: 1000 }],
  [new RegExp(`^(u|µ|mi[ck]ro-?s?)${SECONDS}$`, "iu"), { symbol: "µs", ms: 1e-3 }],
  [new RegExp(`^(n|nano-?s?)${SECONDS}$`, "iu"), { symbol: "ns", ms: 1e-6 }],
];

export function unitNamed(word: string): Unit | undefined {
  return SPELLINGS.find(([spelling]) => spelling.test(word))?.[1];
}
