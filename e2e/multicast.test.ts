/**
 * Multicast is sent only inside these namespaces, which have no way out. All three proxies are set to use it.
 *
 *   near ──┬── bridge, world and router ── far
 *   next ──┘     203.0.113.0/24      198.51.100.0/24
 */
import { randomBytes } from "node:crypto";
import { Keyring } from "@nearfield/server";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Namespace, whyNoNamespaces } from "../apps/bench/src/namespace.ts";
import { type Machine, Rig, type Worker } from "../apps/bench/src/rig/rig.ts";
import { fieldOf } from "./field.ts";
import type { Lan } from "./lan-process.ts";

const [NEAR, NEXT, FAR] = [0, 1, 2];
const HUB = "203.0.113.1";
const ADDRESSES = ["203.0.113.2", "203.0.113.3", "198.51.100.2"];
const GROUP = ["239.255.70.1", 2571] as const;
const FIELD = fieldOf(32, 16, { S: [3, 8, 13].map((y) => ({ x: 10, y })), $: [{ x: 30, y: 1 }] });

const obstacle = whyNoNamespaces();
if (obstacle) console.warn(`Skipping the tests of multicast: ${obstacle}.`);

describe.skipIf(obstacle)("replicas on one network", () => {
  let rig: Rig;
  let keyring: Keyring;
  let machines: Required<Machine>[];
  let lan: Worker<Lan>["call"];
  let worldAdminUrl: string;
  let overheard: Buffer;
  let goal = 10.5;

  async function metric(proxy: number, series: string): Promise<number> {
    const lines = (await lan.read(`http://${ADDRESSES[proxy]}:9570/metrics`)).split("\n");
    return Number(lines.find((line) => line.startsWith(`nearfield_proxy_${series} `))?.split(" ")[1]);
  }
  const multicastPeers = () => Promise.all([NEAR, NEXT, FAR].map((proxy) => metric(proxy, "multicast_peers")));
  const drops = (reason: string) => metric(NEXT, `multicast_drops_total{reason="${reason}"}`);

  async function expectAllSeeAllWalk(): Promise<void> {
    goal = goal === 10.5 ? 13.5 : 10.5;
    await lan.walkTo(goal);
    await expect.poll(() => lan.seen()).toEqual(Array(3).fill(Array(3).fill(expect.closeTo(goal, 1))));
  }

  /** The unicast bytes from the near proxy to the next, over those to the far one, while it says the same to both. */
  async function unicastRatio(): Promise<number> {
    const { namespace } = machines[NEAR];
    const rules = [NEXT, FAR].map((peer) => `ip daddr ${ADDRESSES[peer]} counter;`).join(" ");
    namespace.run("nft", [`table ip tally { chain leaving { type filter hook output priority filter; ${rules} }; }`]);
    await expectAllSeeAllWalk();
    await expectAllSeeAllWalk();
    const counters = namespace.run("nft", ["list table ip tally"]);
    namespace.run("nft", ["delete table ip tally"]);
    const [next, far] = [...counters.matchAll(/bytes (\d+)/g)].map(([, bytes]) => Number(bytes));
    return next / far;
  }

  beforeAll(async () => {
    rig = new Rig();
    const [hub, ...others] = await Promise.all(Array.from({ length: 4 }, () => Namespace.create()));
    for (const namespace of [hub, ...others]) rig.onClose(() => namespace.close());
    machines = others.map((namespace, proxy) => ({ namespace, address: ADDRESSES[proxy] }));
    hub.run("ip", ["link", "add", "name", "switch", "up", "type", "bridge"]);
    hub.run("ip", ["address", "add", `${HUB}/24`, "dev", "switch"]);
    hub.run("sh", ["-c", "echo 1 > /proc/sys/net/ipv4/ip_forward"]);
    for (const [proxy, { namespace, address }] of machines.entries()) {
      const router = address.replace(/\d+$/, "1");
      const port = { name: `port${proxy}`, ...(proxy === FAR && { address: `${router}/24` }) };
      hub.join(namespace, port, { name: "eth0", address: `${address}/24` });
      if (proxy !== FAR) hub.run("ip", ["link", "set", "dev", port.name, "master", "switch"]);
      namespace.run("ip", ["route", "add", "default", "via", router]);
    }

    const atHub = { namespace: hub, address: HUB };
    const quiet = ["--log-level", "error"];
    keyring = await Keyring.open(rig.folder);
    const match = ["--topology", "replicated", "--rules", "treasure", "--map", rig.write("field.map", FIELD)];
    const server = ["server", "--state", rig.folder, "--host", HUB, ...match, ...quiet];
    const started = rig.command<{ url: string; adminPortUrl: string }>(atHub, server);
    const worldUrl = `http://${HUB}:2567`;
    const proxies = [];
    for (const machine of machines) {
      const { token } = await keyring.issue(machine.address);
      const { address } = machine;
      const flags = ["--world", worldUrl, "--host", address, "--admin-host", address, "--multicast", GROUP.join(":")];
      const environment = { NEARFIELD_PROXY_TOKEN: token, NEARFIELD_PROXY_MULTICAST_INTERFACE: address };
      proxies.push(rig.command(machine, ["proxy", ...flags, ...quiet], environment).json);
    }
    ({ call: lan } = await rig.worker<Lan>(atHub, new URL("lan-process.ts", import.meta.url)));
    [{ adminPortUrl: worldAdminUrl }] = await Promise.all([started.json, ...proxies]);
    await lan.join(worldUrl, [NEAR, NEXT, FAR]);
  });

  afterAll(() => rig.close());

  test("the two on the bridge multicast to each other, and the third gets unicast", async () => {
    await expect.poll(() => lan.seen()).toEqual(Array(3).fill(Array(3).fill(expect.any(Number))));
    await expect.poll(multicastPeers).toEqual([1, 1, 0]);
    // A stalled process looks like a loss of multicast, so a busy machine may need a second look.
    await expect.poll(unicastRatio).toBeLessThan(0.5);
    expect(await metric(FAR, 'multicast_datagrams_total{direction="in"}')).toBe(0);
    await expect
      .poll(() => lan.read(`${worldAdminUrl}/metrics`))
      .toContain(`nearfield_world_proxy_multicast_peers{proxy="${ADDRESSES[NEAR]}"} 1`);
  });

  test("blocked in one direction, that direction falls back to unicast, and later returns", async () => {
    const { namespace } = machines[NEXT];
    const rule = `ip saddr ${ADDRESSES[NEAR]} ip daddr ${GROUP[0]} drop;`;
    overheard = await lan.overhear(...GROUP, HUB, ADDRESSES[NEAR]);
    await expectAllSeeAllWalk();
    namespace.run("nft", [`table ip cut { chain arriving { type filter hook input priority filter; ${rule} }; }`]);
    await expectAllSeeAllWalk();
    await expect.poll(multicastPeers).toEqual([0, 1, 0]);
    namespace.run("nft", ["delete table ip cut"]);
    await expect.poll(multicastPeers).toEqual([1, 1, 0]);
    await expectAllSeeAllWalk();
  });

  test("forged and replayed datagrams are counted, and do nothing", async () => {
    const farAhead = Buffer.from(overheard).fill(0xff, 4, 12);
    const bad = { forged: farAhead, replayed: overheard, malformed: randomBytes(5), other_key: randomBytes(200) };
    const counts = () => Promise.all(Object.keys(bad).map(drops));
    const before = await counts();
    await lan.shout(...GROUP, HUB, Array(10).fill(Object.values(bad)).flat());
    await expect.poll(counts).toEqual(before.map((count) => count + 10));
    await expectAllSeeAllWalk();
    await expect.poll(multicastPeers).toEqual([1, 1, 0]);
  });

  test("a revocation changes the key, and the others go on under the new one", async () => {
    const keyId = async () => (await lan.overhear(...GROUP, HUB, ADDRESSES[NEAR])).subarray(0, 3);
    expect(await keyId()).toEqual(overheard.subarray(0, 3));
    await keyring.revoke(ADDRESSES[FAR]);
    await expect.poll(keyId).not.toEqual(overheard.subarray(0, 3));
    const accepted = () => metric(NEXT, 'multicast_datagrams_total{direction="in"}');
    await expect.poll(accepted).toBeGreaterThan((await accepted()) + 10);
  });
});
