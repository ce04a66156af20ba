/** A real `redis-server`, set up as a cluster's should be: every write is on disk before it is answered. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { createInterface } from "node:readline";
import { InputError } from "@nearfield/world";
import type { Namespace } from "../namespace.ts";

export interface RedisOptions {
  /** Holds the append-only file. */
  readonly folder: string;
  /** Left out, 127.0.0.1. */
  readonly host?: string | undefined;
  /** Left out, a free one. */
  readonly port?: number | undefined;
  readonly password?: string | undefined;
  readonly namespace?: Namespace | undefined;
}

export interface RedisServer {
  /** With the password, if there is one. */
  readonly url: string;
  readonly child: ChildProcess;
  kill(): Promise<void>;
  /** After `kill`: a new process, on the same port and folder. */
  restart(): Promise<RedisServer>;
}

/** Redis takes port 0 to mean no TCP. */
async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export async function startRedis(options: RedisOptions): Promise<RedisServer> {
  const { folder, host = "127.0.0.1", port = await freePort(), password, namespace } = options;
  const [program, args] = namespace?.command("redis-server", ["-"]) ?? ["redis-server", ["-"]];
  const child = spawn(program, args, { cwd: folder, stdio: ["pipe", "pipe", "inherit"] });
  await once(child, "spawn").catch(() => {
    throw new InputError("redis-server is not on the path. Install Redis.");
  });
  const killNow = (): void => void child.kill("SIGKILL");
  process.once("exit", killNow);
  const ended = once(child, "exit").then(() => void process.off("exit", killNow));
  const settings = [`bind ${host}`, `port ${port}`, "appendonly yes", "appendfsync always", 'save ""'];
  child.stdin.end([...settings, password ? `requirepass ${password}` : ""].join("\n"));

  let lastLine = "";
  for await (lastLine of createInterface(child.stdout)) {
    if (!lastLine.includes("Ready to accept connections")) continue;
    child.stdout.resume();
    return {
      url: `redis://${password ? `:${password}@` : ""}${host}:${port}`,
      child,
      kill: () => {
        killNow();
        return ended;
      },
      restart: () => startRedis({ ...options, port }),
    };
  }
  throw new Error(`Redis did not start: ${lastLine}`);
}
