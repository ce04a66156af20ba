import { setTimeout as sleep } from "node:timers/promises";

/** Whether the condition came to hold in time. */
export async function until(holds: () => boolean | Promise<boolean>, withinMs: number, stepMs = 50): Promise<boolean> {
  const deadlineMs = performance.now() + withinMs;
  while (!(await holds())) {
    if (performance.now() > deadlineMs) return false;
    await sleep(stepMs);
  }
  return true;
}
