/** Linux network namespaces, as machines on a network of one's own. */
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";

/** A program and its arguments, as `spawn` takes them. */
export type CommandLine = [program: string, args: string[]];

/** One end of a cable. `address` is CIDR; a port of a bridge has none. */
export interface Plug {
  readonly name: string;
  readonly address?: string;
}

/** Only root has these on its path. */
const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin` };

/** Nothing where this process can make namespaces and join them by cables. */
export function whyNoNamespaces(): string | undefined {
  if (process.platform !== "linux") return "network namespaces need Linux";
  const trial = ["--net", "setpriv", "--pdeathsig", "KILL", "ip", "link", "add", "type", "veth"];
  const { status, stderr, error } = spawnSync("unshare", trial, { env, encoding: "utf8" });
  if (status === 0) return undefined;
  return `network namespaces need root, util-linux and iproute2 (${error?.message ?? stderr.trim()})`;
}

/**
 * It has no name, and no cable to the machine's own network. It lasts while this process holds it or a program runs in
 * it, and those programs die with this process, so nothing is left behind however this process ends.
 */
export class Namespace {
  #descriptor: number | undefined;

  private constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  /** With loopback up, and nothing else. */
  static async create(): Promise<Namespace> {
    const maker = spawn("unshare", ["--net", "sh", "-c", "echo; read _"], { stdio: ["pipe", "pipe", "inherit"] });
    const made = await Promise.race([once(maker.stdout, "data"), once(maker, "exit").then(() => undefined)]);
    if (!made) throw new Error("unshare could not make a network namespace");
    const namespace = new Namespace(openSync(`/proc/${maker.pid}/ns/net`, "r"));
    maker.stdin.end();
    namespace.run("ip", ["link", "set", "lo", "up"]);
    return namespace;
  }

  get path(): string {
    if (this.#descriptor === undefined) throw new Error("The namespace is closed");
    return `/proc/${process.pid}/fd/${this.#descriptor}`;
  }

  /** What to spawn to run a program here. It keeps the child's process id, and is killed when its parent ends. */
  command(program: string, args: readonly string[]): CommandLine {
    return ["nsenter", [`--net=${this.path}`, "setpriv", "--pdeathsig", "KILL", program, ...args]];
  }

  /** Runs a short command here, such as `ip`, `nft` or `tc`, and gives its output. */
  run(program: string, args: readonly string[], input = ""): string {
    return execFileSync(...this.command(program, args), { env, input, encoding: "utf8", stdio: "pipe" });
  }

  /** Lays a cable to another namespace. */
  join(other: Namespace, near: Plug, far: Plug): void {
    this.run("ip", ["link", "add", "name", near.name, "type", "veth", "peer", "name", far.name, "netns", other.path]);
    this.#raise(near);
    other.#raise(far);
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #raise({ name, address }: Plug): void {
    if (address) this.run("ip", ["address", "add", address, "dev", name]);
    this.run("ip", ["link", "set", "dev", name, "up"]);
  }
}
