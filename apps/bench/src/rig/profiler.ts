/**
 * Loaded first into a process that `Profiles` watches. Files are the switch, since no signal reaches a thread. It samples
 * from the first moment and drops what came before the start, because a profiler that starts late stalls its process.
 */
import { rmSync, watch, writeFileSync } from "node:fs";
import { type Profiler, Session } from "node:inspector";
import { join } from "node:path";
import { threadId } from "node:worker_threads";

const { BENCH_PROFILE_PREFIX: prefix, BENCH_PROFILE_SWITCH: folder = "" } = process.env;
const thread = `${process.pid}.${threadId}`;
const busyFile = join(folder, `${thread}.busy`);
const session = new Session();
/** On the monotonic clock, as a profile's times are. */
let startUs = 0;

function trimmed(profile: Profiler.Profile): Profiler.Profile {
  const { samples = [], timeDeltas = [] } = profile;
  let { startTime } = profile;
  let first = 0;
  while (startTime < startUs && first < samples.length) startTime += timeDeltas[first++] ?? 0;
  const nodes = profile.nodes.map(({ hitCount, positionTicks, ...node }) => node);
  return { ...profile, nodes, startTime, samples: samples.slice(first), timeDeltas: timeDeltas.slice(first) };
}

writeFileSync(busyFile, "");
session.connect();
session.post("Profiler.enable");
session.post("Profiler.start");

const watcher = watch(folder, (_, name) => {
  if (name === "start") startUs ||= Number(process.hrtime.bigint() / 1000n);
  if (name !== "stop") return;
  watcher.close();
  session.post("Profiler.stop", (_, { profile }) => {
    writeFileSync(`${prefix}.${thread}.cpuprofile`, JSON.stringify(trimmed(profile)));
    rmSync(busyFile);
  });
}).unref();
