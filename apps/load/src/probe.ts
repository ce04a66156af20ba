/**
 * Loaded ahead of every process and thread of a soak's world, which otherwise runs as it is shipped. It calls the soak,
 * answers each line with a sample, and ends the process when the soak has gone.
 */
import { createHook } from "node:async_hooks";
import { fstatSync, readdirSync } from "node:fs";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { threadId } from "node:worker_threads";
import type { Sample } from "./flatness.ts";

// Node's own list of resources leaves out the timers that are unreferenced, and those leak just as well.
const timers = new Set<number>();
createHook({
  init: (id, type) => void (type === "Timeout" && timers.add(id)),
  destroy: (id) => void timers.delete(id),
  trackPromises: false,
}).enable();

function isSocket(descriptor: string): boolean {
  try {
    return fstatSync(Number(descriptor)).isSocket();
  } catch {
    // The descriptor through which the folder was read.
    return false;
  }
}

function sample(): Sample {
  globalThis.gc?.();
  const { heapUsed, external, rss } = process.memoryUsage();
  const descriptors = readdirSync("/dev/fd");
  return {
    heapBytes: heapUsed + external,
    residentBytes: rss,
    timers: timers.size,
    sockets: descriptors.filter(isSocket).length,
    descriptors: descriptors.length,
  };
}

const name = threadId === 0 ? `${process.env.NEARFIELD_SOAK_NAME}` : `${process.env.NEARFIELD_SOAK_NAME} thread`;
if (threadId === 0) process.env.NEARFIELD_SOAK_NAME = `${name} child`;

const soak = connect(Number(process.env.NEARFIELD_SOAK_PORT), "127.0.0.1").unref();
soak.write(`${name}\n`);
soak.on("close", () => process.exit(1));
createInterface(soak)
  .on("line", () => soak.write(`${JSON.stringify(sample())}\n`))
  .on("error", () => soak.destroy());
