/** Browser storage that may be turned off, full, or hold what an older page wrote. */

type Store = "localStorage" | "sessionStorage";

/** What was saved, field by field where it has the type of the fallback's field. */
export function load<T extends object>(store: Store, key: string, fallback: T): T {
  try {
    const saved = JSON.parse(globalThis[store].getItem(`nearfield.${key}`) ?? "{}");
    const fields = Object.entries(fallback).map(([name, value]) => [
      name,
      typeof saved[name] === typeof value ? saved[name] : value,
    ]);
    return Object.fromEntries(fields);
  } catch {
    return fallback;
  }
}

export function save(store: Store, key: string, value: object): void {
  try {
    globalThis[store].setItem(`nearfield.${key}`, JSON.stringify(value));
  } catch {
    // The game plays the same; it only forgets.
  }
}
