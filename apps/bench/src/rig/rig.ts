/** The processes and files of one run, none of which outlives it. */
import { type ChildProcess, type StdioOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { InputError } from "@nearfield/world";
import { type BirpcReturn, createBirpc } from "birpc";
import type { Namespace } from "../namespace.ts";

export const ROOT = join(import.meta.dirname, "../../../..");
export const COMMAND = "apps/cli/src/main.ts";
const STDERR = 2;

export interface Machine {
  readonly address: string;
  readonly namespace?: Namespace;
}

export const LOOPBACK: Machine = { address: "127.0.0.1" };

export type Environment = Readonly<Record<string, string>>;

export interface Started<Json> {
  readonly pid: number;
  /** Its first line of output. Rejects if it ends without one. */
  readonly json: Promise<Json>;
  kill(signal: NodeJS.Signals): void;
  /** Asks it to end, and waits until it has. */
  stop(): Promise<unknown>;
}

export interface Worker<Functions extends object> {
  readonly pid: number;
  readonly call: BirpcReturn<Functions>;
}

export class Rig {
  readonly folder = mkdtempSync(join(tmpdir(), "nearfield-bench-"));
  /** For each `nearfield` command that it runs. */
  nodeFlags: readonly string[] = [];
  readonly #children: ChildProcess[] = [];
  readonly #closers: (() => void)[] = [];

  onClose(close: () => void): void {
    this.#closers.push(close);
  }

  /** Returns the file's path. */
  write(name: string, content: string | Uint8Array): string {
    const file = join(this.folder, name);
    writeFileSync(file, content, { mode: 0o600 });
    return file;
  }

  /** Runs Node. */
  spawn(machine: Machine, script: readonly string[], stdio: StdioOptions, env: Environment = {}): ChildProcess {
    // The kernel ends it even if this process is killed.
    const [program, args] = machine.namespace?.command(process.execPath, script) ?? [
      "setpriv",
      ["--pdeathsig", "KILL", process.execPath, ...script],
    ];
    const child = spawn(program, args, { stdio, env: { ...process.env, ...env }, serialization: "advanced" });
    // Unless it is heard, a failure to start would end this process. The missing pid tells of it.
    child.on("error", () => {});
    if (child.pid === undefined) throw new InputError(`The benchmarks need Linux, and ${program} from util-linux.`);
    this.#children.push(child);
    return child;
  }

  /** Runs `nearfield ARGS --json`. */
  command<Json>(machine: Machine, args: readonly string[], env: Environment = {}): Started<Json> {
    const command = [...this.nodeFlags, join(ROOT, COMMAND), ...args, "--json"];
    const child = this.spawn(machine, command, ["ignore", "pipe", STDERR], env);
    const json = new Promise<string>((resolve, reject) => {
      createInterface(child.stdout as Readable).once("line", resolve);
      child.once("close", (code) => reject(new Error(`nearfield ${args[0]} ended with ${code}, and printed nothing`)));
    }).then((line) => JSON.parse(line) as Json);
    json.catch(() => {});
    return {
      pid: child.pid as number,
      json,
      kill: (signal) => void child.kill(signal),
      stop: async () => child.kill() && once(child, "exit"),
    };
  }

  /** Runs a script of this repository to its end, and returns the JSON that it printed. */
  async output<Json>(script: string, args: readonly string[]): Promise<Json> {
    const child = this.spawn(LOOPBACK, [join(ROOT, script), ...args], ["ignore", "pipe", "pipe"]);
    const streams = [child.stdout, child.stderr].map((stream) => text(stream as Readable));
    const [[code], [printed = "", complaint]] = await Promise.all([once(child, "exit"), Promise.all(streams)]);
    if (code !== 0) throw new Error(`${script} ended with ${code}: ${complaint}`);
    return JSON.parse(printed) as Json;
  }

  /** Runs a script that calls `serve`. */
  async worker<Functions extends object>(machine: Machine, script: URL, env?: Environment): Promise<Worker<Functions>> {
    const file = fileURLToPath(script);
    const child = this.spawn(machine, ["--expose-gc", file], ["ignore", STDERR, STDERR, "ipc"], env);
    const ended = once(child, "exit").then(([code, signal]) => new Error(`${file} ended with ${code ?? signal}`));
    const greeting = await Promise.race([once(child, "message"), ended]);
    if (greeting instanceof Error) throw greeting;
    const call = createBirpc<Functions>(
      {},
      { post: (message) => child.send(message), on: (hear) => child.on("message", hear), timeout: -1 },
    );
    void ended.then((error) => call.$close(error));
    return { pid: child.pid as number, call };
  }

  async close(): Promise<void> {
    await Promise.all(this.#children.toReversed().map((child) => child.kill("SIGKILL") && once(child, "exit")));
    for (const close of this.#closers.splice(0)) close();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function withRig<Result>(use: (rig: Rig) => Promise<Result>): Promise<Result> {
  const rig = new Rig();
  const interrupt = (): void => void rig.close().then(() => process.exit(130));
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  try {
    return await use(rig);
  } finally {
    await rig.close();
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  }
}

/** A worker's end: lets the rig call these functions. */
export function serve(functions: object): void {
  createBirpc(functions, { post: (message) => process.send?.(message), on: (hear) => process.on("message", hear) });
  process.send?.("ready");
}
