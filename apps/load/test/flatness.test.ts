import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRandom } from "@nearfield/world";
import { describe, expect, onTestFinished, test } from "vitest";
import { ALLOWANCES, FIGURES, judge, TREND_SECONDS } from "../src/flatness.ts";
import { Probes } from "../src/probes.ts";

const MB = 2 ** 20;
const REST = { heapBytes: 30 * MB, residentBytes: 120 * MB, timers: 10, sockets: 8, descriptors: 25 };

function faultsIn(history, seconds = TREND_SECONDS) {
  return judge({ process: "p", ...history }, seconds)
    .filter(({ verdict }) => verdict === "grows" || verdict === "left over")
    .map(({ figure, verdict }) => `${figure} ${verdict}`);
}

/** Ninety samples, with noise as wide as the allowance. `extra` is in allowances, by the share of the run. */
function historyWith(figure, extra) {
  const random = createRandom(3);
  const during = Array.from({ length: 90 }, (_, step) => ({
    ...REST,
    [figure]: REST[figure] + ALLOWANCES[figure] * (random() + extra(step / 90)),
  }));
  return { before: REST, during, after: REST };
}

describe.each(FIGURES)("%s", (figure) => {
  test("is flat through noise, a warm-up and a late spike", () => {
    const extra = (share) => 20 * Math.min(share, 0.3) + (share > 0.95 ? 50 : 0);
    expect(faultsIn(historyWith(figure, extra))).toEqual([]);
  });

  test("grows when it rises steadily by eight allowances over the run", () => {
    expect(faultsIn(historyWith(figure, (share) => 8 * share))).toEqual([`${figure} grows`]);
  });
});

test("a short run judges no trend, and still fails on one socket left over", () => {
  const history = { ...historyWith("heapBytes", (share) => 8 * share), after: { ...REST, sockets: REST.sockets + 1 } };
  expect(faultsIn(history, 10)).toEqual(["sockets left over"]);
  expect(judge(history, 10)[0]).toMatchObject({ figure: "heapBytes", verdict: "not judged", rise: null });
});

test("leaks planted in a real process are found, and the same work without them passes", async () => {
  const program = `
    const kept = [];
    const leaks = process.argv[1] === "leaks";
    process.on("message", async () => {
      const objects = Array.from({ length: 20000 }, (_, index) => ({ index }));
      const timers = Array.from({ length: 3 }, () => setInterval(() => {}, 1e6).unref());
      const sockets = [0, 1].map(() => require("dgram").createSocket("udp4").bind(0, "127.0.0.1"));
      await Promise.all(sockets.map((socket) => require("events").once(socket, "listening")));
      if (leaks) kept.push(objects);
      else await Promise.all([timers.forEach(clearInterval), ...sockets.map((socket) => socket[Symbol.asyncDispose]())]);
      setImmediate(() => process.send("done"));
    });`;
  const probes = await Probes.open();
  const children = ["leaks", "tidy"].map((name) => {
    const env = { ...process.env, ...probes.environmentOf(name) };
    const child = spawn(process.execPath, ["-e", program, name], {
      env,
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    onTestFinished(() => void child.kill());
    return child;
  });
  await expect.poll(async () => (await probes.sample()).size, { timeout: 30_000 }).toBe(2);

  const samples = [];
  while (samples.length < 19) {
    await Promise.all(children.map((child) => child.send("work") && once(child, "message")));
    samples.push(await probes.sample());
  }
  const faultsOf = (name) => {
    const [before, ...during] = samples.map((sample) => sample.get(name));
    return faultsIn({ before, during, after: during.at(-1) });
  };
  expect(faultsOf("leaks")).toEqual(["heapBytes grows", "timers grows", "sockets grows", "descriptors grows"]);
  expect(faultsOf("tidy")).toEqual([]);

  children[0].kill();
  await once(children[0], "exit");
  await expect(probes.sample()).rejects.toThrow("leaks has died");
});
