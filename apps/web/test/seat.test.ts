import { afterEach, expect, test, vi } from "vitest";
import { savedMutes, saveMutes } from "../src/play/mutes.ts";
import { giveUpSeat, invitationIn, inviteLink, knownJoinCode, savedSeat, takeSeat } from "../src/play/seat.ts";

const CHOICE = { name: "Blue", className: "mage", team: 1, spectator: false } as const;

function openTab(search = ""): Map<string, string> {
  const stored = new Map<string, string>();
  vi.stubGlobal("sessionStorage", { getItem: stored.get.bind(stored), setItem: stored.set.bind(stored) });
  vi.stubGlobal("location", { search });
  return stored;
}

afterEach(() => void vi.unstubAllGlobals());

test("a reload finds the same seat, until it is given up", () => {
  openTab();
  const seat = takeSeat(CHOICE);
  expect(savedSeat()).toEqual(seat);
  giveUpSeat();
  expect(savedSeat()).toBeUndefined();
});

test("a new seat has the same secret and the same party", () => {
  openTab();
  const first = takeSeat(CHOICE);
  giveUpSeat();
  const second = takeSeat(CHOICE);
  expect(second).toEqual({ ...first, choice: first.choice + 1 });
  giveUpSeat({ keepSecret: false });
  expect(takeSeat(CHOICE).key).not.toBe(first.key);
});

test("the tab remembers whom it has muted", () => {
  openTab();
  saveMutes([{ person: 7, name: "Loud" }]);
  expect(savedMutes()).toEqual([{ person: 7, name: "Loud" }]);
});

test("an invite link carries the party, and wins over the tab's old seat", () => {
  openTab();
  takeSeat(CHOICE);
  const { search } = new URL(inviteLink({ origin: "http://127.0.0.1", pathname: "/" }, "abc123"));
  vi.stubGlobal("location", { search });
  expect(savedSeat()).toBeUndefined();
  expect(takeSeat(CHOICE).party).toBe("abc123");
});

test("an invite link carries any join code in its fragment alone", () => {
  const link = new URL(inviteLink({ origin: "http://127.0.0.1", pathname: "/" }, "abc123", "a&b #旗+%"));
  vi.stubGlobal("location", link);
  vi.stubGlobal("history", { replaceState: vi.fn() });
  expect(knownJoinCode()).toBe("a&b #旗+%");
  expect(history.replaceState).toHaveBeenCalledWith(null, "", "/?party=abc123");
});

test("punctuation that a messenger glued to the link is ignored", () => {
  expect(invitationIn("?party=abc123).")).toBe("abc123");
});

test.each(["{", "null", '{"key":7}'])("storage that holds %s counts as empty", (text) => {
  openTab().set("nearfield.seat", text);
  expect(savedSeat()).toBeUndefined();
});
