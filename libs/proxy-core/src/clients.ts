import {
  type Address,
  addressOf,
  type Case,
  type ClientToProxy,
  encode,
  type FromMatch,
  type Join,
  KEEPALIVE_MS,
  KEY_LIMIT,
  MATCH,
  PROTOCOL_VERSION,
  proxyToClient,
  type Refusal,
  type ToMatch,
  type Topology,
  toMatch,
  WireError,
} from "@nearfield/protocol";
import { authorityOf, CHAT_LIMIT, cleanText, NAME_LIMIT, type Offence } from "@nearfield/rules";
import { handleAction } from "./actions.ts";
import type { Edge } from "./edge.ts";
import { LocalAvatar } from "./local-avatar.ts";
import { Session } from "./session.ts";
import { StateKey } from "./viewer.ts";

const JOIN_WITHIN_MS = 10_000;
const SILENCE_MS = 6000;
/** Time for a refusal to get across before the connection closes. */
const FAREWELL_MS = 1000;
const VIEW_REFRESH_MS = 160;
const KEY_LEAST = 16;

class PlayerSession extends Session {
  /** Set with `own`. */
  local: LocalAvatar | undefined;
}

/** The clients of one proxy, from connecting to leaving. */
export class Clients {
  readonly sessions = new Map<Address, PlayerSession>();
  readonly byAvatar = new Map<number, PlayerSession>();
  /** The match room's latest word, which every client gets. */
  private readonly notices = new Map<number, Uint8Array>();
  /** Sessions with something due before the next tick. The rest are looked at once a tick. */
  private readonly awake = new Set<PlayerSession>();
  private readonly context: Edge;
  private readonly maxClients: number;
  /** A distrusted player plays by the server's column, but still gives the verdicts that an attack asks of it. */
  private readonly distrustedMode: Uint8Array;
  private matchConnected = false;
  private tick = 0;

  constructor(context: Edge, maxClients: number) {
    this.context = context;
    this.maxClients = maxClients;
    this.distrustedMode = encode(proxyToClient, {
      type: "mode",
      mode: "server",
      authority: authorityOf(context.game, "server"),
    });
  }

  connect(address: Address): void {
    const { nowMs, clock } = this.context;
    this.disconnect(address);
    const matchMs = (atMs: number): number => clock.matchMs(atMs);
    const wake = (): void => void this.awake.add(session);
    const session = new PlayerSession(address, nowMs, nowMs + JOIN_WITHIN_MS, matchMs, wake);
    this.sessions.set(address, session);
  }

  disconnect(address: Address, forGood = false): void {
    const session = this.sessions.get(address);
    if (!session) return;
    this.detach(session, forGood);
    this.sessions.delete(address);
    this.awake.delete(session);
  }

  close(address: Address, reason: string, forGood = false): void {
    this.disconnect(address, forGood);
    this.context.outbox.close(address, reason);
  }

  receive(address: Address, bytes: Uint8Array): void {
    const session = this.sessions.get(address);
    if (!session) return;
    const { nowMs } = this.context;
    const messages = session.receive(bytes, nowMs);
    if (!session.messageRate.allow(nowMs, Math.max(1, messages.length))) throw new WireError("too many messages");
    this.awake.add(session);
    if (session.unannounced) this.admit(session);
    for (const message of messages) if (!session.refused && this.sessions.has(address)) this.handle(session, message);
  }

  /**
   * The match room remembers no session of an earlier connection, so each player is admitted again. That waits until
   * its client is next heard, since one who has moved on meanwhile must not be taken back from its new proxy.
   */
  setMatchConnected(connected: boolean): void {
    if (connected === this.matchConnected) return;
    this.matchConnected = connected;
    for (const session of this.sessions.values()) session.unannounced = true;
  }

  sessionOf(id: number): PlayerSession | undefined {
    return this.sessions.get(addressOf("client", id));
  }

  setNotice(key: number, bytes: Uint8Array, gapMs: number): void {
    this.notices.set(key, bytes);
    for (const session of this.sessions.values()) if (session.focus) this.notify(session, key, bytes, gapMs);
  }

  distrust(session: PlayerSession): void {
    session.trusted = false;
    if (session.focus) this.notify(session, StateKey.mode, this.distrustedMode, 0);
  }

  handleAdmitted({ session: id, avatar, ownerEpoch, region, score }: Case<FromMatch, "admitted">): void {
    const session = this.sessionOf(id);
    const { game, subscriptions, nowMs } = this.context;
    if (!session || session.refused) return;
    if (session.placement && session.placement.avatar !== avatar) {
      this.close(session.address, "the avatar is gone");
      return;
    }
    session.sendState(StateKey.score, { type: "score", score });
    if (session.placement) return;
    session.placement = {
      avatar,
      ownerEpoch,
      region,
      server: game.owners[region] as number,
      confirmedRegion: undefined,
    };
    this.byAvatar.set(avatar, session);
    subscriptions.follow(session, nowMs);
    this.attach(session);
  }

  /** Starts play once the match room has admitted the player and the avatar's owner has named this proxy its home. */
  attach(session: PlayerSession): void {
    const { placement } = session;
    const held = placement && this.context.holdings.avatars.get(placement.avatar);
    if (!placement || session.local || held?.home !== this.context.index || held.listedBy === undefined) return;
    held.session = session;
    session.own = held;
    const report = (offence: Offence): void => this.tellMatch({ type: "strike", session: session.id, offence });
    session.local = new LocalAvatar(this.context, session, placement, held, report);
    this.context.locals.set(held.id, session.local);
    session.focus = held.track.positionAt(this.context.tick);
    this.welcome(session, held.id);
    session.local.tellClient();
    if (held.leaseUntilTick > this.context.tick) session.local.handleLease(held.leaseUntilTick);
  }

  refuse(session: PlayerSession, reason: Refusal): void {
    this.detach(session, false);
    session.refused = true;
    session.deadlineMs = this.context.nowMs + FAREWELL_MS;
    session.sendEvent({ type: "refused", reason });
  }

  /** Most sessions have nothing due in most ticks, and cost one comparison. */
  advance(tick: number): void {
    // Until the match clock's first reading, ticks count from the local clock, which may be far ahead.
    const setBack = tick < this.tick;
    this.tick = tick;
    for (const session of this.sessions.values()) {
      if (setBack) session.lookTick = session.refreshTick = session.linkTick = 0;
      if (tick >= session.lookTick) this.lookAt(session, tick);
      if (tick >= session.linkTick && this.sessions.has(session.address)) this.awake.add(session);
    }
  }

  /** Sends what is due, and returns when to call again, which is `nextTickMs` at the latest. */
  flush(tick: number, nextTickMs: number): number {
    const { game, nowMs, outbox } = this.context;
    let wakeAtMs = nextTickMs;
    for (const session of this.awake) {
      const { link } = session;
      if (link.wakeAtMs <= nowMs) link.poll(nowMs, (packet) => outbox.datagram(session.address, packet));
      const dueMs = link.wakeAtMs;
      if (dueMs < nextTickMs) wakeAtMs = Math.min(wakeAtMs, dueMs);
      else {
        this.awake.delete(session);
        session.linkTick = tick + 1 + Math.floor((dueMs - nextTickMs) / game.tickMs);
      }
    }
    return wakeAtMs;
  }

  private lookAt(session: PlayerSession, tick: number): void {
    const { game, nowMs, views, subscriptions, clock } = this.context;
    const { link, address } = session;
    if (link.overflowed) this.close(address, "the client cannot keep up");
    else if (nowMs - link.heardMs > SILENCE_MS) this.close(address, "the client is silent");
    else if (link.unreadMs(nowMs) > SILENCE_MS + KEEPALIVE_MS) this.close(address, "the client does not read");
    else if (nowMs > session.deadlineMs) this.close(address, session.refused ? "refused" : "no join in time");
    else {
      const quietTicks = session.local?.advance(tick) ?? 1;
      if (session.join?.spectator && !session.focus && clock.synced) {
        session.focus = { x: game.map.width / 2, y: game.map.height / 2 };
        this.welcome(session, 0);
      }
      if (tick >= session.refreshTick) {
        const refreshTicks = game.ticks(VIEW_REFRESH_MS);
        session.refreshTick = tick + refreshTicks - ((tick + session.id) % refreshTicks);
        if (session.focus) {
          subscriptions.follow(session, nowMs);
          views.refresh(session, session.focus, nowMs);
        }
      }
      session.lookTick = Math.min(session.refreshTick, tick + quietTicks);
    }
  }

  private notify(session: PlayerSession, key: number, bytes: Uint8Array, gapMs: number): void {
    session.sendState(key, key === StateKey.mode && !session.trusted ? this.distrustedMode : bytes, gapMs);
  }

  private welcome(session: PlayerSession, avatar: number): void {
    const { subscriptions, views, nowMs } = this.context;
    session.deadlineMs = Number.POSITIVE_INFINITY;
    session.sendEvent({ type: "welcome", avatar });
    for (const [key, bytes] of this.notices) this.notify(session, key, bytes, 0);
    subscriptions.follow(session, nowMs);
    if (session.focus) views.refresh(session, session.focus, nowMs);
  }

  private detach(session: PlayerSession, forGood: boolean): void {
    const { views, subscriptions, nowMs } = this.context;
    const { local, placement, join } = session;
    local?.close();
    if (local?.held.session === session) {
      local.held.session = undefined;
      this.context.locals.delete(local.id);
    }
    if (placement && this.byAvatar.get(placement.avatar) === session) this.byAvatar.delete(placement.avatar);
    if (join && !join.spectator) this.tellMatch({ type: "depart", session: session.id, forGood });
    views.clear(session);
    subscriptions.assign(session, [], nowMs);
    session.local = session.own = session.placement = session.join = session.focus = undefined;
  }

  private tellMatch(message: ToMatch): void {
    if (this.matchConnected) this.context.outbox.send(MATCH, encode(toMatch, message));
  }

  private admit(session: PlayerSession): void {
    const { id, join } = session;
    session.unannounced = false;
    if (join && !join.spectator) this.tellMatch({ type: "admit", session: id, join });
  }

  private handleJoin(session: PlayerSession, join: Join): void {
    if (session.join) throw new WireError("joined twice");
    if (join.key.length < KEY_LEAST || join.key.length > KEY_LIMIT) throw new WireError("key of a wrong length");
    if (join.party.length > KEY_LIMIT) throw new WireError("party code too long");
    const name = cleanText(join.name, NAME_LIMIT);
    let joined = 0;
    for (const other of this.sessions.values()) if (other.join && other.join.key !== join.key) joined++;
    if (joined >= this.maxClients) this.refuse(session, "full");
    else if (name === "" && !join.spectator) this.refuse(session, "name");
    else {
      session.join = { ...join, name };
      this.admit(session);
    }
  }

  private handle(session: PlayerSession, message: ClientToProxy): void {
    const { id, local } = session;
    const { nowMs } = this.context;
    if (!session.versionChecked && message.type !== "version") throw new WireError("no version");
    switch (message.type) {
      case "version":
        session.versionChecked = true;
        if (message.version !== PROTOCOL_VERSION) this.refuse(session, "version");
        break;
      case "join":
        this.handleJoin(session, message.join);
        break;
      case "leave":
        this.close(session.address, "left", true);
        break;
      case "record":
        local?.handleClientRecord(message.record);
        break;
      case "heard":
        local?.conduct.handleHeard(message.revision);
        break;
      case "watch":
        if (session.join?.spectator && session.focus) session.focus = message.at;
        break;
      case "say":
      case "mark":
        if (!session.chatRate.allow(nowMs)) session.sendEvent({ type: "throttled" });
        else if (message.type === "mark") this.tellMatch({ ...message, session: id });
        else this.tellMatch({ type: "say", session: id, text: cleanText(message.text, CHAT_LIMIT) });
        break;
      case "ask":
        if (!session.focus || !session.askRate.allow(nowMs)) break;
        if (message.what === "board") this.tellMatch({ type: "askBoard", session: id });
        else session.sendAnswer({ type: "topology", topology: this.topologyFor(session) });
        break;
      default:
        if (local) handleAction(this.context, local, message);
    }
  }

  private topologyFor({ focus, placement }: PlayerSession): Topology {
    const { game, index, views, subscriptions } = this.context;
    const regions = (focus ? views.regionsInView(focus) : []).map((region) => ({
      region,
      server: game.owners[region] as number,
      held: subscriptions.audienceOf(region) !== undefined,
    }));
    return { proxy: index, server: placement?.server ?? regions[0]?.server ?? 0, regions };
  }
}
