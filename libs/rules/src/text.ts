/** In code points. */
export const NAME_LIMIT = 20;
export const CHAT_LIMIT = 160;

/** Control characters, and the marks that would reorder or hide the text around a name. Joiners stay: scripts need them. */
export const UNSAFE = /[\p{Cc}\p{Bidi_Control}\u200b\u2060\ufeff\u115f\u1160\u3164\uffa0]/gu;

export const VISIBLE = /[^\s\p{Default_Ignorable_Code_Point}\p{Mark}\u2800]/u;

/** One line of at most `limit` code points, in any script; empty if nothing of it would show. */
export function cleanText(text: string, limit: number): string {
  const line = text.toWellFormed().normalize().replace(/\s/gu, " ").replace(UNSAFE, "").replace(/ +/g, " ").trim();
  const kept = [...line].slice(0, limit).join("").trimEnd();
  return VISIBLE.test(kept) ? kept : "";
}
