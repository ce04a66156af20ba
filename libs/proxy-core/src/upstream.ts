/** What a proxy does with the word of servers, the match room and other proxies. */
import {
  type Case,
  encode,
  type FromMatch,
  type FromServer,
  KEEPALIVE_MS,
  type ProxyToProxy,
  proxyToClient,
  WireError,
} from "@nearfield/protocol";
import { isBlamed, type MotionRecord } from "@nearfield/rules";
import type { Clients } from "./clients.ts";
import { askFallback, checkDigest, handleProof } from "./cross-check.ts";
import type { Edge } from "./edge.ts";
import { UNHURRIED_GAP_MS } from "./pacing.ts";
import { StateKey } from "./viewer.ts";

function handleMoved(context: Edge, clients: Clients, { avatar, ownerEpoch, region }: Case<FromServer, "moved">): void {
  const session = clients.byAvatar.get(avatar);
  const server = context.game.owners[region];
  if (!session?.placement || server === undefined || ownerEpoch < session.placement.ownerEpoch) return;
  Object.assign(session.placement, { ownerEpoch, server, confirmedRegion: region });
  if (session.local) return;
  session.placement.region = region;
  context.subscriptions.follow(session, context.nowMs);
}

export function handleServerMessage(context: Edge, clients: Clients, server: number, message: FromServer): void {
  const { holdings, subscriptions, peers, verdicts, nowMs } = context;
  switch (message.type) {
    case "record":
      holdings.addRecord(message.avatar, message.record, nowMs);
      clients.byAvatar.get(message.avatar)?.local?.handleServerRecord(message.record);
      break;
    case "avatar": {
      const { snapshot } = message;
      const listedBy = holdings.avatars.get(snapshot.id)?.listedBy;
      holdings.addSnapshot(snapshot, server, nowMs);
      if (listedBy !== server) askFallback(context, server, snapshot.id);
      const session = clients.byAvatar.get(snapshot.id);
      if (!session) break;
      for (const record of snapshot.records) session.local?.handleServerRecord(record);
      if (snapshot.ownerEpoch > (session.placement?.ownerEpoch ?? 0)) {
        handleMoved(context, clients, { ...snapshot, type: "moved", avatar: snapshot.id });
      }
      session.local?.handleListing(snapshot);
      clients.attach(session);
      break;
    }
    case "vitals":
    case "gone": {
      const avatar = holdings.avatars.get(message.avatar);
      if (!avatar || message.ownerEpoch < avatar.ownerEpoch) break;
      if (message.type === "vitals") verdicts.handleVitals(avatar, message.vitals);
      else if (message.to === undefined) holdings.unlist(avatar, "gone", nowMs);
      else holdings.unlist(avatar, subscriptions.audienceOf(message.to) ? "awaited" : "leaving", nowMs);
      break;
    }
    case "audience": {
      const subscription = subscriptions.regions.get(message.region);
      if (subscription) subscription.audience = message.proxies;
      for (const proxy of message.proxies) peers.need(proxy, nowMs);
      break;
    }
    case "digest":
      context.stalls.handleDigest(server, message.tick * context.game.tickMs, nowMs);
      checkDigest(context, server, message);
      break;
    case "proof":
      handleProof(context, server, message);
      break;
    case "margin":
      holdings.setMargin(message.proxy, message.tiles);
      break;
    case "item":
      subscriptions.setItem(message.item, message.state);
      context.contests.handleItem(message.item, message.state.generation);
      break;
    case "sharedLease":
      context.contests.handleLease(server, message);
      break;
    case "moved":
      handleMoved(context, clients, message);
      break;
    case "lease": {
      const held = holdings.avatars.get(message.avatar);
      if (held) held.leaseUntilTick = message.untilTick;
      context.locals.get(message.avatar)?.handleLease(message.untilTick);
      break;
    }
    case "itemLease":
      clients.byAvatar.get(message.avatar)?.local?.handleItemLease(message);
      break;
    case "outcome":
      context.uplinks.handleOutcome(server, message);
      context.contests.handleOutcome(message);
      clients.byAvatar.get(message.avatar)?.local?.ledger.itemsDue.delete(message.item);
      clients.byAvatar.get(message.avatar)?.sendEvent(message);
      break;
    case "attack":
      context.hits.show(message.attack, true);
      break;
    case "hit":
    case "kill": {
      const victim = holdings.avatars.get(message.type === "hit" ? message.victim : message.victim.id);
      if (victim && message.type === "hit") verdicts.handleHit(victim, message);
      else if (victim && message.type === "kill") verdicts.handleKill(victim, message);
      break;
    }
    default:
      throw new WireError(`${message.type} is not for a proxy`);
  }
}

export function handleMatchMessage(context: Edge, clients: Clients, message: FromMatch): void {
  switch (message.type) {
    case "pong":
      context.clock.handlePong(message, context.nowMs);
      break;
    case "mode":
      context.authority = message.authority;
      clients.setNotice(StateKey.mode, encode(proxyToClient, message), 0);
      break;
    case "blames":
      context.blames = message.blames;
      break;
    case "standings":
      context.endTick = message.standings.over ? 0 : message.standings.endTick;
      clients.setNotice(StateKey.standings, encode(proxyToClient, message), KEEPALIVE_MS / 2);
      break;
    case "distrust":
    case "refused":
    case "evict": {
      const session = clients.sessionOf(message.session);
      if (!session) break;
      if (message.type === "distrust") clients.distrust(session);
      else clients.refuse(session, message.type === "evict" ? "replaced" : message.reason);
      break;
    }
    case "admitted":
    case "moved":
      if (message.type === "admitted") clients.handleAdmitted(message);
      // The servers say the same sooner, and more exactly, whenever they can reach this proxy.
      if (message.ownerEpoch > (clients.byAvatar.get(message.avatar)?.placement?.ownerEpoch ?? 0))
        handleMoved(context, clients, { ...message, type: "moved" });
      break;
    case "score":
      clients.byAvatar.get(message.avatar)?.sendState(StateKey.score, message, UNHURRIED_GAP_MS);
      break;
    case "board":
      clients.sessionOf(message.session)?.sendAnswer(message);
      break;
    case "chat":
    case "mark": {
      const bytes = encode(proxyToClient, message);
      for (const session of clients.byAvatar.values()) {
        if (session.local?.profile.team === message.from.team) session.sendChat(bytes, UNHURRIED_GAP_MS);
      }
      break;
    }
    default:
      throw new WireError(`${message.type} is not for a proxy`);
  }
}

/** A proxy speaks only for the avatars whose home it is. */
export function handlePeerMessage(context: Edge, peer: number, message: ProxyToProxy): void {
  const { holdings, hits, nowMs, tick, latestTick } = context;
  if (isBlamed(context.blames, peer, tick)) return;
  const isHeeded = (avatar: number, { tick: recordTick }: MotionRecord): boolean =>
    tick > (holdings.avatars.get(avatar)?.fallbackUntilTick ?? 0) && recordTick <= 2 * latestTick - tick;
  if (message.type === "record") {
    if (isHeeded(message.avatar, message.record)) holdings.addPeerRecord(peer, message.avatar, message.record, nowMs);
  } else if (message.type === "arrive") {
    const { snapshot } = message;
    if (snapshot.records.every((record) => isHeeded(snapshot.id, record))) holdings.addArrival(peer, snapshot, nowMs);
  } else if (message.type === "seal") context.contests.handleSeal(peer, message);
  else if (message.type !== "attack") hits.handlePeerVerdict(peer, message);
  else if (holdings.avatars.get(message.attack.avatar)?.home === peer) hits.show(message.attack);
}
