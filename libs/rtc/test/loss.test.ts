import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { keepWindowOpen } from "../src/patches/keep-window-open.ts";
import { skipHoles } from "../src/patches/skip-holes.ts";
import { connect } from "./rig/pair.ts";
import { leaveOut } from "./rig/patch.ts";
import { startRelay } from "./rig/relay.ts";
import { HOST, plainSocket } from "./rig/sockets.ts";

vi.mock("../src/patches/keep-window-open.ts", { spy: true });
vi.mock("../src/patches/skip-holes.ts", { spy: true });

const MESSAGES = 600;
const MESSAGES_PER_STEP = 4;
const STEP_MS = 20;
const MESSAGE_BYTES = 300;

class Delays {
  readonly #ms: number[] = [];

  readonly record = (bytes: Uint8Array): void => {
    this.#ms.push(performance.now() - Buffer.from(bytes).readDoubleBE());
  };

  get arrivedShare(): number {
    return this.#ms.length / MESSAGES;
  }

  get p99Ms(): number {
    return this.#ms.toSorted((a, b) => a - b)[Math.floor(this.#ms.length * 0.99)] ?? Number.NaN;
  }
}

/**
 * Every message has a plain UDP twin, sent at the same moment through the same relay. A busy machine delays both, so
 * the difference is the channel's own.
 */
async function measureAtTwentyPercentLoss() {
  const relay = await startRelay();
  const { client, server } = await connect({ relay });
  const [near, far] = [await plainSocket(), await plainSocket()];
  relay.join(near.port, far.port);
  Object.assign(relay, { lossShare: 0.2, delayMs: 40 });

  const directions = [
    { name: "up", from: client, to: server, probeFrom: near, probeTo: far },
    { name: "down", from: server, to: client, probeFrom: far, probeTo: near },
  ].map((direction) => ({ ...direction, channel: new Delays(), path: new Delays() }));
  for (const { to, probeTo, channel, path } of directions) {
    to.channel.onMessage = channel.record;
    probeTo.socket.on("message", path.record);
  }
  for (let sent = 1; sent <= MESSAGES; sent++) {
    for (const { from, probeFrom } of directions) {
      const message = Buffer.alloc(MESSAGE_BYTES);
      message.writeDoubleBE(performance.now());
      from.channel.send(message);
      probeFrom.socket.send(message, relay.port, HOST);
    }
    if (sent % MESSAGES_PER_STEP === 0) await sleep(STEP_MS);
  }
  await sleep(300);
  return directions.map(({ name, channel, path }) => ({
    name,
    arrivedShare: channel.arrivedShare,
    p99Ms: channel.p99Ms,
    pathP99Ms: path.p99Ms,
  }));
}

test("at 20% loss, the p99 delay each way is within 50 ms of the path's", async ({ annotate }) => {
  const directions = await measureAtTwentyPercentLoss();
  await annotate(JSON.stringify(directions));
  for (const { arrivedShare, p99Ms, pathP99Ms } of directions) {
    expect(p99Ms - pathP99Ms).toBeLessThan(50);
    expect(arrivedShare).toBeGreaterThan(0.72);
    expect(arrivedShare).toBeLessThan(0.88);
  }
});

test("without the two loss patches, it is not", async ({ annotate }) => {
  leaveOut(keepWindowOpen);
  leaveOut(skipHoles);
  const directions = await measureAtTwentyPercentLoss();
  await annotate(JSON.stringify(directions));
  expect(Math.max(...directions.map(({ p99Ms, pathP99Ms }) => p99Ms - pathP99Ms))).toBeGreaterThan(50);
});
