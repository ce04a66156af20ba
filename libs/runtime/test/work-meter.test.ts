import { addressOf, MATCH } from "@nearfield/protocol";
import { expect, test } from "vitest";
import { Work, WorkMeter } from "../src/work-meter.ts";

test("messages are counted by the other end's role, and the match room is a server", () => {
  const meter = new WorkMeter();
  const sent = [];
  const connection = { send: (bytes) => sent.push(bytes.length), close() {} };
  meter.heard(addressOf("client", 7), 10, 2);
  meter.heard(addressOf("server", 1), 20, 3);
  meter.heard(MATCH, 30, 4);
  meter.polled(5);
  meter.send(addressOf("proxy", 2), connection, new Uint8Array(40));
  const { tasks } = Work.parse(meter.reading);
  expect(sent).toEqual([40]);
  expect(tasks).toMatchObject({
    fromClient: { calls: 1, bytes: 10, ms: 2 },
    fromServer: { calls: 2, bytes: 50, ms: 7 },
    poll: { calls: 1, ms: 5 },
    toProxy: { calls: 1, bytes: 40 },
    toClient: { calls: 0 },
  });
});

function threadUs() {
  process.cpuUsage();
  const { user, system } = process.threadCpuUsage();
  return user + system;
}

test("the sends that are timed stand for all of them", () => {
  const meter = new WorkMeter();
  const send = () => {
    const untilUs = threadUs() + 125;
    while (threadUs() < untilUs);
  };
  for (let sends = 0; sends < 256; sends++) meter.send(addressOf("client", 0), { send, close() {} }, new Uint8Array());
  expect(meter.reading.tasks.toClient.ms).toBeGreaterThanOrEqual(31);
});
