import { PROTOCOL_VERSION } from "@nearfield/protocol";
import { expect, onTestFinished, test, vi } from "vitest";
import { awaitListing } from "../src/play/net/listing.ts";

/** What the page makes of a world that gives these answers in turn, and how often it told the player to wait. */
async function listingAfter(...answers: Response[]) {
  vi.useFakeTimers();
  vi.stubGlobal("fetch", async () => answers.shift());
  onTestFinished(() => void vi.useRealTimers().unstubAllGlobals());
  const onFailure = vi.fn();
  const listing = awaitListing("http://127.0.0.1", onFailure);
  await vi.advanceTimersByTimeAsync(10_000);
  return { listing: await listing, failures: onFailure.mock.calls.length };
}

test("a world that is still starting is asked again", async () => {
  const listing = { protocol: PROTOCOL_VERSION, id: "run" };
  const busy = new Response("", { status: 503 });
  expect(await listingAfter(busy, Response.json(listing))).toEqual({ listing, failures: 1 });
});

test.each([PROTOCOL_VERSION + 1, PROTOCOL_VERSION - 1])(
  "a world of protocol version %s is not joined",
  async (protocol) => {
    expect(await listingAfter(Response.json({ protocol }))).toEqual({ listing: "version", failures: 0 });
  },
);
