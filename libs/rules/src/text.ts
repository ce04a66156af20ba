/** In code points. */
export const NAME_LIMIT = 20;
export const CHAT_LIMIT = 160;

/** Control characters, and the marks that would reorder or hide the text around a name. Joiners stay: scripts need them. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\u200b\u2060\ufeff\u115f\u1160\u3164\uffa0]/gu;

/** One line of at most `limit` code points, in any script. */
export function cleanText(text: string, limit: number): string {
  const line = text.toWellFormed().normalize().replace(/\s/gu, " ").replace(UNSAFE, "").replace(/ +/g, " ").trim();
  return [...line].slice(0, limit).join("").trimEnd();
}
