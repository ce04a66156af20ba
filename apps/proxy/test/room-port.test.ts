import { MATCH } from "@nearfield/protocol";
import { expect, onTestFinished, test, vi } from "vitest";
import { RoomDialler } from "../src/room-dialler.ts";

test.each(["http://a.invalid:443", "https://a.invalid:80", "https://a.invalid", "http://a.invalid:2567/world"])(
  "a room at %s is called on that port",
  async (url) => {
    const called: string[] = [];
    vi.stubGlobal("fetch", async (input: string | URL) => {
      called.push(new URL(input).href);
      return new Response(null, { status: 503 });
    });
    onTestFinished(() => void vi.unstubAllGlobals());
    await expect(new RoomDialler(() => url, "token", { world: "run", port: 4000 }).join(MATCH)).rejects.toThrow();
    expect(called).toEqual([`${url}/matchmake/joinById/match-0`]);
  },
);
