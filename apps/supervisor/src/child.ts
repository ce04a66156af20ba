/** Both ends of a supervised child process. Settings go over its IPC channel, where other users cannot read them. */
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import type { Logger } from "@nearfield/runtime";
import { InputError } from "@nearfield/world";
import { watchStalls } from "./stalls.ts";

const RESTART_MS = 1000;
const STDERR = 2;

type Message<Ready, Report> =
  | { readonly ready: Ready }
  | { readonly badInput: string }
  | { readonly report: Report }
  | { readonly stallMs: number };

/** Started again if it dies after it was once ready. */
export class Child<Settings extends object, Ready, Report> {
  /** Rejects if the first start fails. */
  readonly ready: Promise<Ready>;
  onReport: ((report: Report) => void) | undefined;
  onStall: ((stallMs: number) => void) | undefined;
  /** Comes after the dead process's last report, and before the next one is given its settings. */
  onRestart: (() => void) | undefined;
  readonly #script: URL;
  #settings: Settings;
  readonly #log: Logger;
  #process!: ChildProcess;
  #restart: NodeJS.Timeout | undefined;
  #supervised = false;

  constructor(name: string, script: URL, settings: Settings, log: Logger) {
    this.#script = script;
    this.#settings = settings;
    this.#log = log.child({ child: name });
    this.#start();
    this.ready = new Promise((resolve, reject) => {
      this.#process.on("message", (message: Message<Ready, Report>) => {
        if ("badInput" in message) reject(new InputError(message.badInput));
        else if ("ready" in message) {
          this.#supervised = true;
          resolve(message.ready);
        }
      });
      this.#process.once("close", () => reject(new Error(`${name} stopped before it was ready`)));
    });
  }

  get pid(): number | undefined {
    return this.#process.pid;
  }

  /** A child that is started again begins with the changed settings. */
  change(settings: Partial<Settings>): void {
    this.#settings = { ...this.#settings, ...settings };
    if (this.#process.connected) this.#process.send(this.#settings);
  }

  /** A child holds nothing that outlives the world, so there is nothing to wait for. */
  async stop(): Promise<void> {
    this.#supervised = false;
    clearTimeout(this.#restart);
    if (this.#process.kill("SIGKILL")) await once(this.#process, "exit");
  }

  #start(): void {
    this.#process = fork(this.#script, { stdio: ["ignore", STDERR, STDERR, "ipc"] });
    this.#process.on("error", (error) => this.#log.error({ err: error }, "child failed"));
    this.#process.on("message", (message: Message<Ready, Report>) => {
      if ("report" in message) this.onReport?.(message.report);
      else if ("stallMs" in message) this.onStall?.(message.stallMs);
    });
    this.#process.once("exit", (code, signal) => {
      if (!this.#supervised) return;
      this.#log.error({ code, signal }, "child died; restarting it");
      this.#restart = setTimeout(() => {
        this.onRestart?.();
        this.#start();
      }, RESTART_MS);
    });
    this.#process.send(this.#settings);
  }
}

export interface Parent<Settings, Report> {
  /** Always the newest. */
  settings: Settings;
  onChange?: () => void;
  report(report: Report): void;
}

/** The child's end. It lives exactly as long as its parent does, however the parent ends. */
export async function runAsChild<Settings, Ready, Report>(
  start: (parent: Parent<Settings, Report>) => Promise<Ready>,
): Promise<void> {
  // Ctrl-C reaches the whole process group. Leaving first would look to the parent like a crash.
  process.on("SIGINT", () => {});
  process.on("disconnect", () => process.exit());
  if (!process.connected) process.exit();
  // The callback takes the error of a send that races with the parent's end.
  const send = (message: Message<Ready, Report>, sent = (): void => {}): void => void process.send?.(message, sent);
  const parent = { report: (report) => send({ report }) } as Parent<Settings, Report>;
  process.on("message", (settings: Settings) => {
    parent.settings = settings;
    parent.onChange?.();
  });
  await once(process, "message");
  try {
    send({ ready: await start(parent) });
    watchStalls((stallMs) => send({ stallMs }));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    send({ badInput: error.message }, () => process.exit(1));
  }
}
