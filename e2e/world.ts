/** Runs the real command on free ports. The page must be built already, which `npm test` sees to. */
import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const ROOT = join(import.meta.dirname, "..");

export interface Run {
  readonly child: ChildProcess;
  /** The exit code, once every process that shares its output has gone. */
  readonly ended: Promise<number | null>;
  readonly firstLine: Promise<string | undefined>;
  stdout(): string;
  stderr(): string;
}

/** Starts a program in a process group of its own, as a shell would. */
export function run(command: string, args: readonly string[], place: Pick<SpawnOptions, "cwd" | "env"> = {}): Run {
  const child = spawn(command, args, { cwd: ROOT, ...place, stdio: ["ignore", "pipe", "pipe"], detached: true });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => {
      output[name] += text;
    });
  }
  const ended = once(child, "close").then(([code]) => code as number | null);
  const line = once(createInterface(child.stdout), "line").then(([text]) => text as string);
  // An interrupted test run must not leave a world behind.
  const stop = (): void => void child.kill();
  process.once("exit", stop);
  void ended.then(() => process.off("exit", stop));
  return {
    child,
    ended,
    firstLine: Promise.race([line, ended.then(() => undefined)]),
    stdout: () => output.stdout,
    stderr: () => output.stderr,
  };
}

export function nearfield(...args: string[]): Run {
  return run(process.execPath, ["apps/cli/src/main.ts", ...args]);
}

export interface World extends Run {
  /** With no trailing slash. */
  readonly url: string;
  readonly proxies: readonly { id: number; name: string; url: string; pid: number }[];
  /** The structured log so far, at level `info` and above. */
  log(): Record<string, unknown>[];
  stop(): Promise<void>;
}

/** Waits until a started `up --json` is playable. */
export async function playable(started: Run): Promise<World> {
  const line = await started.firstLine;
  if (line === undefined) throw new Error(`The world did not start:\n${started.stderr()}`);
  return {
    ...started,
    ...JSON.parse(line),
    log: () =>
      started
        .stderr()
        .split("\n")
        .filter((text) => text.startsWith("{") && text.endsWith("}"))
        .map((text) => JSON.parse(text)),
    stop: async () => {
      started.child.kill();
      await started.ended;
    },
  };
}

/** `args`, and those of the `defaults` that they do not give. */
export function withDefaults(defaults: Readonly<Record<string, string>>, args: readonly string[]): string[] {
  return [...Object.entries(defaults).flatMap(([flag, value]) => (args.includes(flag) ? [] : [flag, value])), ...args];
}

/** `args` are those of `nearfield up`. There are no bots unless they say so. */
export function startWorld(...args: string[]): Promise<World> {
  const flags = withDefaults({ "--port": "0", "--bots": "0", "--log-level": "info" }, args);
  return playable(nearfield("up", "--json", ...flags));
}

/** Starts a world on a map that the test wrote. */
export async function startWorldOn(mapText: string, ...args: string[]): Promise<World> {
  const folder = mkdtempSync(join(tmpdir(), "nearfield-"));
  try {
    const file = join(folder, "test.map");
    writeFileSync(file, mapText);
    return await startWorld("--map", file, ...args);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
