/** Machines that reach each other and nothing else. Machine n has the address 10.77.0.n, and answers at 10.77.k.n too. */
import { InputError } from "@nearfield/world";
import { Namespace, type Plug, whyNoNamespaces } from "../namespace.ts";
import type { DelayLine, Path } from "./delay-line.ts";
import type { Machine, Rig } from "./rig.ts";

export const RANGE = "10.77.0.0/16";
export const ALIASES = 8;
/** The two ends of the cable between the tunnels' socket, in the hub, and the delay line. */
const TUNNELS = { address: "10.78.0.1", port: 4789 };
const DELAY_LINE = { address: "10.78.0.2", port: 4789 };
const ETHERNET_HEADER_BYTES = 14;
const ESTABLISHED = "01";

export interface Traffic {
  /** Both ways, from the IP header up. */
  readonly bytes: number;
  readonly bytesIn: number;
  readonly packets: number;
}

export interface Host extends Machine {
  readonly namespace: Namespace;
  /** The kernel's count since the machine was made. */
  traffic(): Traffic;
  tcpConnections(): number;
}

export function aliasOf({ address }: Machine, alias: number): string {
  return address.replace(/\.0(?=\.\d+$)/, `.${alias}`);
}

function ip(namespace: Namespace, ...commands: string[]): void {
  namespace.run("ip", ["-batch", "-"], commands.join("\n"));
}

async function namespaceOf(rig: Rig): Promise<Namespace> {
  const namespace = await Namespace.create();
  rig.onClose(() => namespace.close());
  return namespace;
}

function trafficOf(namespace: Namespace): Traffic {
  const line = /eth0:(.*)/.exec(namespace.run("cat", ["/proc/net/dev"]))?.[1] ?? "";
  const counts = line.trim().split(/\s+/).map(Number);
  const [framesIn = 0, packetsIn = 0] = counts;
  const [framesOut = 0, packetsOut = 0] = counts.slice(8);
  const packets = packetsIn + packetsOut;
  return {
    bytes: framesIn + framesOut - packets * ETHERNET_HEADER_BYTES,
    bytesIn: framesIn - packetsIn * ETHERNET_HEADER_BYTES,
    packets,
  };
}

function tcpConnectionsOf(namespace: Namespace): number {
  const sockets = namespace.run("cat", ["/proc/net/tcp"]).split("\n");
  return sockets.filter((line) => line.trim().split(/\s+/)[3] === ESTABLISHED).length;
}

export class Network {
  readonly #rig: Rig;
  readonly #hub: Namespace;
  readonly #delayed: boolean;
  #machines = 0;

  private constructor(rig: Rig, hub: Namespace, delayed: boolean) {
    this.#rig = rig;
    this.#hub = hub;
    this.#delayed = delayed;
  }

  /** Machines meet at a bridge or, if `delayed`, at a process that `delay` starts. */
  static async open(rig: Rig, delayed = false): Promise<Network> {
    const obstacle = whyNoNamespaces();
    if (obstacle) throw new InputError(`This benchmark runs on a network of its own, and ${obstacle}.`);
    const hub = await namespaceOf(rig);
    if (!delayed) ip(hub, "link add hub type bridge mcast_snooping 0", "link set hub addrgenmode none up");
    return new Network(rig, hub, delayed);
  }

  async add(): Promise<Host> {
    const number = ++this.#machines;
    const namespace = await namespaceOf(this.#rig);
    const machine = { address: `10.77.0.${number}`, namespace };
    if (this.#delayed) {
      const tunnel = `remote ${DELAY_LINE.address} dstport ${DELAY_LINE.port} nolearning`;
      // The tunnel's own socket stays in the hub. With one hardware address for all, nobody waits for ARP.
      ip(
        this.#hub,
        `link add eth0 address 02:00:00:00:00:01 mtu 1500 type vxlan id ${number} ${tunnel}`,
        `link set eth0 arp off netns ${namespace.path}`,
      );
    } else {
      ip(
        this.#hub,
        `link add port${number} type veth peer name eth0 netns ${namespace.path}`,
        `link set port${number} addrgenmode none master hub up`,
      );
    }
    ip(
      namespace,
      ...Array.from({ length: ALIASES }, (_, alias) => `address add ${aliasOf(machine, alias)}/16 dev eth0`),
      // Segments that the kernel sends as one would be counted, and lost, as one.
      "link set eth0 addrgenmode none gso_max_segs 1 up",
    );
    return { ...machine, traffic: () => trafficOf(namespace), tcpConnections: () => tcpConnectionsOf(namespace) };
  }

  /** Starts carrying packets on these paths. The function returned turns their loss on. */
  async delay(paths: readonly Path[]): Promise<() => Promise<void>> {
    const line = { ...DELAY_LINE, namespace: await namespaceOf(this.#rig) };
    const plug = ({ address }: { address: string }): Plug => ({ name: "line", address: `${address}/30` });
    this.#hub.join(line.namespace, plug(TUNNELS), plug(line));
    for (const end of [this.#hub, line.namespace]) ip(end, "link set line mtu 9000");
    const { call } = await this.#rig.worker<DelayLine>(line, new URL("delay-line.ts", import.meta.url));
    await call.open(paths, DELAY_LINE, TUNNELS);
    return () => call.startLosing();
  }
}
