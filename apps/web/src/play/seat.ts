/** Who this tab is playing as. It outlives a reload, which is how a reload returns to the same avatar. */
import type { JoinRequest } from "@nearfield/client-core";
import { load, save } from "./storage.ts";

const NO_SEAT = { key: "", name: "", className: "", team: -1, party: "", spectator: false, choice: 0 };

function randomCode(bytes: number): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join(
    "",
  );
}

/** The party code in an invite link's query. */
export function invitationIn(search: string): string | undefined {
  return new URLSearchParams(search).get("party")?.match(/^[\w-]{1,64}/)?.[0];
}

export function pinnedProxyIn(search: string): number | undefined {
  const id = new URLSearchParams(search).get("proxy");
  return id && /^\d+$/.test(id) ? Number(id) : undefined;
}

/** It leaves out a pinned proxy: the friend's nearest may be another. A browser sends a fragment to nobody. */
export function inviteLink(page: Pick<Location, "origin" | "pathname">, party: string, code = ""): string {
  return `${page.origin}${page.pathname}?party=${party}${code && `#${new URLSearchParams({ code })}`}`;
}

/** The join code of an invite link, which is then wiped from the address bar, or else the one last used here. */
export function knownJoinCode(): string {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (!code) return load("localStorage", "world", { code: "" }).code;
  history.replaceState(null, "", location.pathname + location.search);
  rememberJoinCode(code);
  return code;
}

export function rememberJoinCode(code: string): void {
  save("localStorage", "world", { code });
}

export function takeSeat(choice: Omit<JoinRequest, "key" | "party">): JoinRequest {
  const last = load("sessionStorage", "seat", NO_SEAT);
  const party = invitationIn(location.search) ?? (last.party || randomCode(6));
  const request = { ...choice, key: last.key || randomCode(16), party, choice: last.choice + 1 };
  save("sessionStorage", "seat", request);
  return request;
}

export function savedSeat(): JoinRequest | undefined {
  const seat = load("sessionStorage", "seat", NO_SEAT);
  const invitation = invitationIn(location.search);
  if (!seat.name || (invitation && invitation !== seat.party)) return undefined;
  return { ...seat, team: seat.team < 0 ? undefined : seat.team };
}

/** The party stays, so that links already sent keep working. So does the secret, with all that is held against it. */
export function giveUpSeat({ keepSecret } = { keepSecret: true }): void {
  const { party, key, choice } = load("sessionStorage", "seat", NO_SEAT);
  save("sessionStorage", "seat", { party, choice, key: keepSecret ? key : "" });
}
