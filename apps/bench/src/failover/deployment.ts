/** A cluster as its owner and operators start it, whose every process can be killed and started again. */
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { promisify } from "node:util";
import type { ClusterView } from "@nearfield/control/cluster-view";
import waitFor from "p-wait-for";
import { certify } from "../rig/certificate.ts";
import type { Environment, Machine, Rig, Started } from "../rig/rig.ts";
import { type RedisServer, startRedis } from "./redis-server.ts";

const READY_WITHIN_MS = 40_000;
const PRINT_URL = "fetch(process.argv[1]).then((response) => response.text()).then(console.log)";

export interface Site {
  readonly machine: Machine;
  readonly flags: readonly string[];
}

export interface DeploymentPlan {
  readonly redis: Machine;
  /** The first gets the match room, and its URL is the world's. There is no load balancer. */
  readonly servers: readonly Site[];
  readonly proxies: readonly Site[];
  /** Whether the servers have a certificate. Proxies never do. */
  readonly tls: boolean;
}

interface Printed {
  readonly url?: string;
  readonly adminPortUrl?: string;
  readonly adminUrl?: string;
}

/** One `nearfield server` or `nearfield proxy`. */
export class Member {
  readonly machine: Machine;
  private readonly args: readonly string[];
  private readonly launch: (args: readonly string[]) => Started<Printed>;
  private process: Started<Printed>;
  private printed: Printed = {};

  constructor(rig: Rig, machine: Machine, args: readonly string[], env: Environment) {
    this.machine = machine;
    this.args = args;
    this.launch = (given) => rig.command(machine, given, env);
    this.process = this.launch(args);
  }

  get pid(): number {
    return this.process.pid;
  }

  /** A server's. */
  get url(): string {
    return this.printed.url ?? "";
  }

  signal(signal: NodeJS.Signals): void {
    this.process.kill(signal);
  }

  async ready(): Promise<this> {
    this.printed = await this.process.json;
    const message = `Process ${this.pid} did not get ready`;
    const isReady = async (): Promise<boolean> => /^(ready|ok)/i.test(await this.read("/readyz"));
    await waitFor(isReady, { interval: 200, timeout: { milliseconds: READY_WITHIN_MS, message } });
    return this;
  }

  /** A server keeps its URL. */
  async restart(): Promise<void> {
    this.signal("SIGKILL");
    const port = this.url && new URL(this.url).port;
    this.process = this.launch(this.args.map((arg, index) => (port && this.args[index - 1] === "--port" ? port : arg)));
    await this.ready();
  }

  /** From its admin port, which only its own machine can reach. */
  async read(path: string): Promise<string> {
    const url = (this.printed.adminPortUrl ?? this.printed.adminUrl) + path;
    const command = this.machine.namespace?.command(process.execPath, ["-e", PRINT_URL, url]);
    return command ? (await promisify(execFile)(...command)).stdout : (await fetch(url)).text();
  }

  /** The rooms that a server holds, by its own account. */
  async rooms(): Promise<string[]> {
    const { self, servers } = JSON.parse(await this.read("/cluster")) as ClusterView;
    return servers.find(({ id }) => id === self)?.rooms.map(({ name }) => name) ?? [];
  }
}

export interface Deployment {
  readonly url: string;
  /** Makes a Node process accept the servers' certificate. */
  readonly trust: Environment;
  redis: RedisServer;
  readonly servers: readonly Member[];
  /** Each is at the index of its id. */
  readonly proxies: readonly Member[];
}

export async function deploy(rig: Rig, plan: DeploymentPlan): Promise<Deployment> {
  const { address: host, namespace } = plan.redis;
  const redis = await startRedis({ folder: rig.folder, host, namespace, password: randomUUID() });
  const addresses = plan.servers.map(({ machine }) => machine.address);
  const certificate = plan.tls ? await certify(rig, addresses) : undefined;
  const tls = certificate ? ["--tls-cert", certificate.certFile, "--tls-key", certificate.keyFile] : [];
  const trust = certificate?.trust ?? {};
  const state = ["--state", join(rig.folder, "state")];
  const servers: Member[] = [];
  const deployment = { trust, redis, servers };
  rig.onClose(() => void deployment.redis.kill());

  for (const { machine, flags } of plan.servers) {
    const args = ["server", ...state, "--host", machine.address, ...tls, ...flags];
    servers.push(await new Member(rig, machine, args, { ...trust, NEARFIELD_REDIS: redis.url }).ready());
  }
  const { url, machine: owner } = servers[0] as Member;
  const proxies: Member[] = [];
  for (const [index, { machine, flags }] of plan.proxies.entries()) {
    const { token } = await rig.command<{ token: string }>(owner, ["token", "issue", `Proxy ${index}`, ...state]).json;
    proxies.push(
      new Member(rig, machine, ["proxy", "--world", url, ...flags], { ...trust, NEARFIELD_PROXY_TOKEN: token }),
    );
  }
  await Promise.all(proxies.map((proxy) => proxy.ready()));
  return Object.assign(deployment, { url, proxies });
}
