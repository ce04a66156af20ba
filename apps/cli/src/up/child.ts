/** Both ends of a supervised child process. Settings go over its IPC channel, where other users cannot read them. */
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import type { Logger } from "@nearfield/driver";
import { InputError } from "@nearfield/world";

const RESTART_MS = 1000;
const STDERR = 2;

type Report<Ready> = { readonly ready: Ready } | { readonly badInput: string };

/** Started again if it dies after it was once ready. */
export class Child<Settings extends object, Ready> {
  /** Rejects if the first start fails. */
  readonly ready: Promise<Ready>;
  readonly #script: URL;
  readonly #settings: Settings;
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
      this.#process.once("message", (report: Report<Ready>) => {
        this.#supervised = "ready" in report;
        if ("ready" in report) resolve(report.ready);
        else reject(new InputError(report.badInput));
      });
      this.#process.once("close", () => reject(new Error(`${name} stopped before it was ready`)));
    });
  }

  get pid(): number | undefined {
    return this.#process.pid;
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
    this.#process.once("exit", (code, signal) => {
      if (!this.#supervised) return;
      this.#log.error({ code, signal }, "child died; restarting it");
      this.#restart = setTimeout(() => this.#start(), RESTART_MS);
    });
    this.#process.send(this.#settings);
  }
}

/** The child's end. It lives exactly as long as its parent does, however the parent ends. */
export async function runAsChild<Settings, Ready>(start: (settings: Settings) => Promise<Ready>): Promise<void> {
  // Ctrl-C reaches the whole process group. Leaving first would look to the parent like a crash.
  process.on("SIGINT", () => {});
  process.on("disconnect", () => process.exit());
  if (!process.connected) process.exit();
  const [settings] = await once(process, "message");
  try {
    process.send?.({ ready: await start(settings) } satisfies Report<Ready>);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    process.send?.({ badInput: error.message } satisfies Report<Ready>, () => process.exit(1));
  }
}
