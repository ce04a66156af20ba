import {
  type Address,
  type ClockFollower,
  type Envelope,
  type FromMatch,
  type FromServer,
  indexOf,
  type ProxyToServer,
  WireError,
} from "@nearfield/protocol";
import type { Context } from "./context.ts";
import type { Simulation } from "./simulation.ts";

/** What a server does with the word of proxies, other servers and the match room. */
export class Dispatch {
  private readonly context: Context;
  private readonly simulation: Simulation;
  private readonly clock: ClockFollower;

  constructor(context: Context, simulation: Simulation, clock: ClockFollower) {
    this.context = context;
    this.simulation = simulation;
    this.clock = clock;
  }

  handleProxy(from: Address, message: ProxyToServer, nowMs: number): void {
    const { audiences, ownerCommands, ownership, items, attacks, digests, proxyClocks } = this.simulation;
    const { game } = this.context;
    const proxy = indexOf(from);
    const speaksFor = (avatar: number): boolean => (this.context.bodies.get(avatar)?.home ?? proxy) === proxy;
    switch (message.type) {
      case "record":
        proxyClocks.handleRecord(proxy, message.avatar, message.record.tick);
        ownerCommands.route(message.avatar, {
          type: "record",
          proxy,
          record: message.record,
          delivered: message.delivered,
        });
        break;
      case "attack":
        proxyClocks.observe(proxy, message.attack.tick);
        ownerCommands.route(message.attack.avatar, { ...message, proxy });
        break;
      case "act":
        ownerCommands.route(message.avatar, { ...message, proxy });
        break;
      case "cross":
        if (speaksFor(message.avatar)) ownership.handleCross(proxy, message.avatar, message.region, message.fast);
        break;
      case "claim":
        items.handleClaim(from, { ...message, vouched: message.vouched && speaksFor(message.avatar) });
        break;
      case "release":
        if (speaksFor(message.avatar)) items.handleRelease(proxy, message);
        break;
      case "verdict":
        if (speaksFor(message.victim) && !this.context.isBlamed(proxy)) attacks.handleVerdict({ ...message, from });
        break;
      case "subscribe":
        audiences.subscribe(from, this.ownRegion(message.region), items.snapshotOf(message.region));
        break;
      case "unsubscribe":
        audiences.unsubscribe(from, this.ownRegion(message.region));
        break;
      case "mismatch":
        digests.handleMismatch(from, message.buckets);
        break;
      case "fallback":
        digests.handleFallback(from, message);
        break;
      case "seal":
        items.handleSeal(proxy, message);
        break;
      case "stamp":
        ownership.handleStamp(proxy);
        proxyClocks.observe(proxy, Math.floor(message.matchMs / game.tickMs));
        this.context.horizon.observe(
          proxy,
          this.clock.matchMs(nowMs) - message.matchMs + message.clientLagMs,
          this.context.tick,
        );
        break;
    }
  }

  handleServer(from: Address, message: FromServer): void {
    const { ownerCommands, ownership, shadows, attacks, sharedItems } = this.simulation;
    switch (message.type) {
      case "avatar":
      case "record":
      case "vitals":
      case "gone":
        if (message.type === "avatar") ownership.yieldTo(message.snapshot);
        shadows.handle(indexOf(from), message);
        break;
      case "attack":
      case "hit":
      case "kill":
        if (message.type === "hit") attacks.handleHit(message);
        shadows.show(message);
        break;
      case "mark":
        this.context.members?.handleMark(indexOf(from), message);
        break;
      case "bid":
      case "witness":
      case "taken":
        sharedItems?.handle(indexOf(from), message);
        break;
      case "durableMessage":
      case "receipt":
        this.handleEnvelope(from, message);
        break;
      case "ownerCommand":
        ownerCommands.route(message.avatar, message.ownerCommand, message.hops);
        break;
      case "launch":
        attacks.launch(message.attack, message.by);
        break;
      default:
        throw new WireError(`${message.type} is not for a server`);
    }
  }

  handleMatch(from: Address, message: FromMatch): void {
    const { context, simulation } = this;
    switch (message.type) {
      case "mode":
        context.authority = message.authority;
        break;
      case "blames":
        context.blames = message.blames;
        break;
      case "round":
        if (context.round.follow(message, context.tick)) simulation.items.reset();
        break;
      case "members": {
        const gone = context.members?.change(message.members) ?? [];
        for (const server of gone) simulation.ownership.recall(server);
        simulation.sharedItems?.repeat(gone);
        break;
      }
      case "durableMessage":
      case "receipt":
        this.handleEnvelope(from, message);
        break;
      default:
        throw new WireError(`${message.type} is not for a server`);
    }
  }

  private handleEnvelope(from: Address, envelope: Envelope): void {
    const { ownerCommands, ownership, lives } = this.simulation;
    const durableMessage = this.context.room.durable.receive(from, envelope);
    if (durableMessage?.type === "spawn") lives.spawn(durableMessage);
    else if (durableMessage?.type === "order") ownerCommands.handleOrder(durableMessage.avatar, durableMessage.order);
    else if (durableMessage?.type === "handoff") {
      this.ownRegion(durableMessage.handoffState.snapshot.region);
      ownership.handleHandoff(durableMessage.handoffState);
    } else if (durableMessage) throw new WireError(`${durableMessage.type} is not for a server`);
  }

  private ownRegion(region: number): number {
    if (this.context.game.owners[region] !== this.context.index) throw new WireError("not a region of this server");
    return region;
  }
}
