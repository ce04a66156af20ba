/** Loaded first into a process that `Profiles` watches. Files are the switch, since no signal reaches a thread. */
import { rmSync, watch, writeFileSync } from "node:fs";
import { Session } from "node:inspector";
import { join } from "node:path";
import { threadId } from "node:worker_threads";

const { BENCH_PROFILE_PREFIX: prefix, BENCH_PROFILE_SWITCH: folder = "" } = process.env;
const thread = `${process.pid}.${threadId}`;
const busyFile = join(folder, `${thread}.busy`);
const session = new Session();
let awaited = "start";

watch(folder, (_, name) => {
  if (name !== awaited) return;
  if (name === "start") {
    awaited = "stop";
    writeFileSync(busyFile, "");
    session.connect();
    session.post("Profiler.enable");
    session.post("Profiler.start");
  } else {
    awaited = "";
    session.post("Profiler.stop", (_, { profile }) => {
      writeFileSync(`${prefix}.${thread}.cpuprofile`, JSON.stringify(profile));
      rmSync(busyFile);
    });
  }
}).unref();
