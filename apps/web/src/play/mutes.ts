/** Whom this tab does not want to hear. It outlasts a reload, and a new avatar on either side. */
import { load, save } from "./storage.ts";

export interface Muted {
  readonly person: number;
  readonly name: string;
}

export function savedMutes(): Muted[] {
  const { names } = load("sessionStorage", "muted", { names: {} });
  return Object.entries(names ?? {}).map(([person, name]) => ({ person: Number(person), name: String(name) }));
}

export function saveMutes(muted: readonly Muted[]): void {
  save("sessionStorage", "muted", { names: Object.fromEntries(muted.map(({ person, name }) => [person, name])) });
}
