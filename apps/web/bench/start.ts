/** From a link, with an empty cache, to the first frame with the avatar: `node apps/web/bench/start.ts [MAP] [RUNS]`. */
import { startWorld } from "../../../e2e/world.ts";
import { report, summary } from "./measure.ts";

const RUNS = Number(process.argv[3] ?? 5);
const NETWORKS = {
  loopback: { latency: 0, downloadThroughput: -1, blockUdp: false },
  "HTTP at 10 Mbit/s and 50 ms": { latency: 50, downloadThroughput: 1_250_000, blockUdp: false },
  "UDP blocked": { latency: 0, downloadThroughput: -1, blockUdp: true },
};

/** Runs in the page, and presses Play as soon as it is there. */
async function playAtOnce(): Promise<{ linkMs: number; buttonMs: number }> {
  const until = async (done: () => unknown): Promise<void> => {
    while (!done()) await new Promise(requestAnimationFrame);
  };
  await until(() => document.querySelector("form"));
  const pressedMs = performance.now();
  document.querySelector("form")?.requestSubmit();
  await until(() => document.querySelector('[aria-label="Your avatar"]'));
  return { linkMs: performance.now(), buttonMs: performance.now() - pressedMs };
}

const world = await startWorld("--map", process.argv[2] ?? "meadow", "--bots", "12");
await report(world, async (open) => {
  const rows = [];
  for (const [network, { blockUdp, ...conditions }] of Object.entries(NETWORKS)) {
    const runs = [];
    for (let run = 0; run < RUNS; run++) {
      const page = await open();
      const devtools = await page.context().newCDPSession(page);
      await devtools.send("Network.enable");
      await devtools.send("Network.emulateNetworkConditions", { offline: false, uploadThroughput: -1, ...conditions });
      // Without its answer, WebRTC waits as it does behind a firewall.
      if (blockUdp) await page.route("**/rtc", () => {});
      await page.goto(world.url, { waitUntil: "commit" });
      runs.push(await page.evaluate(playAtOnce));
      await page.context().close();
    }
    const linkMs = runs.map((run) => run.linkMs);
    const link = summary(linkMs);
    const button = summary(runs.map(({ buttonMs }) => buttonMs));
    rows.push({ network, fromLinkMs: link.median, worstFromLinkMs: link.max, worstFromPlayMs: button.max, linkMs });
  }
  return rows;
});
