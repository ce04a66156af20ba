import { type Address, addressOf, EVERYONE, type FromServer, indexOf, roleOf } from "@nearfield/protocol";
import type { Body } from "./body.ts";
import type { Context } from "./context.ts";

interface Region {
  readonly proxies: Set<Address>;
  /** The servers next to it, which hold shadows of its avatars. */
  readonly neighbours: readonly Address[];
  readonly bodies: Set<Body>;
}

export interface RegionCensus {
  readonly region: number;
  readonly avatars: number;
  readonly subscribers: readonly number[];
}

/** Who holds each region and each avatar of this server, and keeping them up to date. */
export class Audiences {
  private readonly regions = new Map<number, Region>();
  private readonly context: Context;
  private hearsAll = false;

  constructor(context: Context) {
    this.context = context;
  }

  proxiesOf(region: number): ReadonlySet<Address> {
    return this.regionOf(region).proxies;
  }

  /** Whether every server next to a region can be heard, so that its shadows can be relied on. */
  hearsAround(region: number): boolean {
    return this.hearsAll || this.regionOf(region).neighbours.every((server) => this.context.room.connected.has(server));
  }

  get census(): RegionCensus[] {
    return [...this.regions]
      .filter(([, { bodies, proxies }]) => bodies.size + proxies.size > 0)
      .map(([region, { bodies, proxies }]) => ({
        region,
        avatars: bodies.size,
        subscribers: [...proxies].map(indexOf),
      }));
  }

  /** `items` are the region's items, which complete its snapshot. */
  subscribe(proxy: Address, id: number, items: readonly FromServer[]): void {
    const region = this.regionOf(id);
    region.proxies.add(proxy);
    for (const body of region.bodies) this.update(body);
    for (const item of items) this.context.send(proxy, item);
    this.announce(id, region);
  }

  unsubscribe(proxy: Address, id: number): void {
    const region = this.regionOf(id);
    if (!region.proxies.delete(proxy)) return;
    for (const body of region.bodies) this.update(body);
    this.announce(id, region);
  }

  handleConnect(): void {
    const { room, game } = this.context;
    this.hearsAll =
      [...room.connected.keys()].filter((peer) => roleOf(peer) === "server").length === game.settings.servers - 1;
    for (const body of this.context.owned) {
      body.holders.delete(EVERYONE);
      this.update(body);
    }
  }

  handleDisconnect(peer: Address): void {
    if (roleOf(peer) === "server") this.hearsAll = false;
    for (const body of this.context.owned) body.holders.delete(peer);
    for (const [id, region] of this.regions) if (region.proxies.delete(peer)) this.announce(id, region);
  }

  place(body: Body, region: number): void {
    this.regions.get(body.region)?.bodies.delete(body);
    body.region = region;
    this.regionOf(region).bodies.add(body);
    this.update(body);
  }

  remove(body: Body, to: number | undefined): void {
    this.regionOf(body.region).bodies.delete(body);
    this.context.sendAll(body.holders, { type: "gone", avatar: body.id, ownerEpoch: body.ownerEpoch, to });
    body.holders = new Set();
  }

  /** Lists the avatar to those who should now hold it, and withdraws it from the rest. */
  update(body: Body): void {
    const { context } = this;
    const { proxies, neighbours } = this.regionOf(body.region);
    const wanted = new Set<Address>(proxies);
    for (const peer of [...neighbours, addressOf("proxy", body.home)])
      if (context.room.connected.has(peer)) wanted.add(peer);
    const { holders, id: avatar, ownerEpoch } = body;
    body.holders = wanted;
    const left = [...holders].filter((holder) => !wanted.has(holder));
    const come = [...wanted].filter((holder) => !holders.has(holder));
    context.sendAll(left, { type: "gone", avatar, ownerEpoch, to: undefined });
    if (come.length > 0) context.sendAll(come, { type: "avatar", snapshot: body.snapshot(context.tick) });
    if (come.includes(addressOf("proxy", body.home))) this.publishLease(body);
  }

  publishLease({ id: avatar, home, leaseUntilTick: untilTick }: Body): void {
    if (untilTick > this.context.tick)
      this.context.send(addressOf("proxy", home), { type: "lease", avatar, untilTick });
  }

  /** To every holder that did not get it by the fast path. */
  relay(body: Body, message: FromServer, delivered: readonly number[]): void {
    const { tick } = this.context;
    const believed = !this.context.isBlamed(body.home);
    const missed: Address[] = [];
    for (const holder of body.holders) {
      const has = believed && delivered.includes(indexOf(holder)) && !body.fallsBack(holder, tick);
      const needs = roleOf(holder) === "proxy" ? !has : message.type === "record";
      if (needs || holder === EVERYONE) missed.push(holder);
    }
    this.context.sendAll(missed, message);
  }

  publishBase(body: Body): void {
    if (!body.unsaidBase) return;
    this.context.sendAll(body.holders, { type: "record", avatar: body.id, record: body.unsaidBase });
    this.context.save(body);
    body.jumpedTick = this.context.tick;
    body.unsaidBase = undefined;
  }

  publishVitals(body: Body): void {
    const { holders, id: avatar, ownerEpoch, vitals } = body;
    this.context.save(body);
    this.context.sendAll(holders, { type: "vitals", avatar, ownerEpoch, vitals });
  }

  private announce(region: number, { proxies }: Region): void {
    this.context.sendAll(proxies, { type: "audience", region, proxies: [...proxies].map(indexOf) });
  }

  private regionOf(id: number): Region {
    let region = this.regions.get(id);
    if (!region) {
      const servers = this.context.game.neighboursOf(id);
      const neighbours = this.context.members ? [EVERYONE] : servers.map((server) => addressOf("server", server));
      region = { proxies: new Set(), neighbours, bodies: new Set() };
      this.regions.set(id, region);
    }
    return region;
  }
}
