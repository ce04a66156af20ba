import { destination, type Logger, pino } from "pino";

export type { Logger };

/** JSON lines on standard error, written at once so that the last words before a crash arrive. */
export function createLog(name: string, level: string): Logger {
  return pino({ name, level, base: { pid: process.pid } }, destination({ fd: 2, sync: true }));
}
