const KEY = "nearfield-admin-token";

/** Takes the token out of the address bar, where an onlooker would see it, and keeps it for this tab. */
export function takeToken(): string | undefined {
  const given = new URLSearchParams(location.hash.slice(1)).get("token") ?? undefined;
  if (given !== undefined) history.replaceState(null, "", location.pathname);
  try {
    if (given !== undefined) sessionStorage.setItem(KEY, given);
    return given ?? sessionStorage.getItem(KEY) ?? undefined;
  } catch {
    // Storage is turned off, so the token lasts until a reload.
    return given;
  }
}
