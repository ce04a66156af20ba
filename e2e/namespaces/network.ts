/**
 * A small internet of network namespaces, with no way out. Addresses are from the ranges kept for documentation.
 *
 *   redis   serverA   serverB   openProxy   crowd   ispRouter ── hiddenProxy     homeRouter ── home
 *     └────────┴─────────┴──────────┴─────────┴─────────┴─── 203.0.113.0/24 ─────────┘
 */
import { Namespace } from "../../apps/bench/src/namespace.ts";
import type { Rig } from "../../apps/bench/src/rig/rig.ts";

const PROXY_PORT = 2570;
const PRIVATE_ADDRESS = "192.168.1.2";

export interface Machine {
  readonly namespace: Namespace;
  /** Where the others see it. Behind NAT, that is its router's address. */
  readonly address: string;
}

export type Network = Awaited<ReturnType<typeof buildNetwork>>;

/** Rewrites the source of all that leaves, to a port that nobody could guess, and lets in only replies and `forward`. */
function natRules(forward: string): string {
  return `table ip router {
    chain leaving { type nat hook postrouting priority srcnat; oifname "eth0" masquerade random; }
    chain arriving { type nat hook prerouting priority dstnat; ${forward} }
    chain passing {
      type filter hook forward priority filter; policy drop;
      iifname "lan" accept; ct state established accept; ct status dnat accept;
    }
  }`;
}

export async function buildNetwork(rig: Rig) {
  const create = async (): Promise<Namespace> => {
    const namespace = await Namespace.create();
    rig.onClose(() => namespace.close());
    return namespace;
  };
  const backbone = await create();
  backbone.run("ip", ["link", "add", "name", "switch", "up", "type", "bridge"]);

  const machine = async (host: number): Promise<Machine> => {
    const [namespace, address, port] = [await create(), `203.0.113.${host}`, `port${host}`];
    backbone.join(namespace, { name: port }, { name: "eth0", address: `${address}/24` });
    backbone.run("ip", ["link", "set", "dev", port, "master", "switch"]);
    return { namespace, address };
  };
  const behindNat = async (host: number, forward = ""): Promise<Machine> => {
    const [{ namespace: router, address }, namespace] = [await machine(host), await create()];
    router.join(
      namespace,
      { name: "lan", address: "192.168.1.1/24" },
      { name: "eth0", address: `${PRIVATE_ADDRESS}/24` },
    );
    router.run("sh", ["-c", "echo 1 > /proc/sys/net/ipv4/ip_forward"]);
    router.run("nft", ["-f", "-"], natRules(forward));
    namespace.run("ip", ["route", "add", "default", "via", "192.168.1.1"]);
    return { namespace, address };
  };

  return {
    redis: await machine(10),
    serverA: await machine(11),
    serverB: await machine(12),
    openProxy: await machine(21),
    hiddenProxy: await behindNat(22, `iifname "eth0" udp dport ${PROXY_PORT} dnat to ${PRIVATE_ADDRESS};`),
    crowd: await machine(31),
    home: await behindNat(32),
  };
}

/** Drops every packet between two machines, without a word to either. The function returned heals the cut. */
export function cut({ namespace }: Machine, { address }: Machine): () => void {
  const rules = `table ip cut {
    chain arriving { type filter hook input priority filter; ip saddr ${address} drop; }
    chain leaving { type filter hook postrouting priority filter; ip daddr ${address} drop; }
  }`;
  namespace.run("nft", ["-f", "-"], rules);
  return () => void namespace.run("nft", ["delete", "table", "ip", "cut"]);
}
