import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "@nearfield/runtime";
import { InputError } from "@nearfield/world";
import { BEAT_MS, FailureDetector } from "./failure-detector.ts";
import type { Heartbeat, Registry } from "./registry.ts";
import { differences, FIRST_OPENING, newRun, type Programme, type Run } from "./run.ts";

export function disagreement(differing: readonly string[]): InputError {
  return new InputError(
    `The servers that use this Redis differ from this one in: ${differing.join(", ")}. ` +
      "Start it as they were started, or stop them all to begin a new match.",
  );
}

/** The run that a starting server joins. One on other terms is replaced, but only once its servers are seen to be dead. */
export async function admit(registry: Registry, programme: Programme, self: Heartbeat, log: Logger): Promise<Run> {
  const detector = new FailureDetector();
  for (;;) {
    const { run, servers } = await registry.beat(undefined, undefined);
    const differing = run ? differences(programme.terms, run.terms) : [];
    if (run && differing.length === 0) return run;
    const others = servers.filter(({ id }) => id !== self.id);
    detector.observe(new Map(others.map(({ id, beat }) => [id, beat])), performance.now());
    if (run && others.some(({ id }) => detector.isAlive(id))) {
      await registry.retire(self.id);
      throw disagreement(differing);
    }
    if (!run || others.every(({ id }) => detector.isGone(id))) {
      if (run) for (const { id, beat } of others) await registry.retire(id, beat);
      // First, so that nobody finds the new run without a server and replaces it.
      await registry.beat(self, run);
      const next = newRun(programme, FIRST_OPENING, run);
      if (await registry.begin(next, run)) {
        if (run) log.warn({ differing }, "the stored match was started otherwise; beginning a new one");
        return next;
      }
    }
    await sleep(BEAT_MS);
  }
}
