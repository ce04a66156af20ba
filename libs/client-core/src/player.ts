import { type Case, KEEPALIVE_MS, type ProxyToClient, type Standings } from "@nearfield/protocol";
import { clientDecides, isAlive, type MotionRecord, nextTickAt, Track, weaponOf } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import type { Context } from "./context.ts";
import { Fights } from "./fights.ts";
import { Pickups } from "./pickups.ts";
import { pictureAvatars, pictureItems, pictureProjectiles } from "./picture.ts";
import { Predictions } from "./predictions.ts";
import type { Scene, SceneAvatar, SceneSelf } from "./scene.ts";
import { isSeen, type Seen, Sighting } from "./sighting.ts";
import { Walker } from "./walker.ts";

/** Slower than for others, because the whole picture moves with the player's own avatar. */
const CORRECTION_DECAY_MS = 200;

/** After a change of position this large, the lookout has to look again. */
const JOLT_TILES = 0.5;

/** Lets a measurement follow a record from one client to another. */
export interface MotionProbe {
  sent(record: MotionRecord, nowMs: number): void;
  saw(avatar: number, record: MotionRecord, nowMs: number): void;
}

/** The game as one player holds it. Times here are match times. */
export class Player {
  readonly pickups: Pickups;
  readonly fights: Fights;
  readonly predictions: Predictions;
  /** Zero for a spectator. */
  avatar = 0;
  walker: Walker | undefined;
  standings: Standings | undefined;
  focus: Point;
  private readonly context: Context;
  private earlierWalker: Walker | undefined;
  private leaseUntilTick = 0;
  private revision = 0;
  private score = 0;

  constructor(context: Context) {
    this.context = context;
    this.pickups = new Pickups(context);
    this.predictions = new Predictions(context);
    this.fights = new Fights(context, this.predictions);
    this.focus = { x: context.game.map.width / 2, y: context.game.map.height / 2 };
  }

  get self(): Seen | undefined {
    const sighting = this.context.sightings.get(this.avatar);
    return isSeen(sighting) ? sighting : undefined;
  }

  tickAt(matchMs: number): number {
    return nextTickAt(this.context.game, matchMs);
  }

  isOpen(tick: number): boolean {
    return this.standings !== undefined && !this.standings.over && tick <= this.standings.endTick;
  }

  /** A new connection starts from an empty view, which the proxy then fills. */
  handleWelcome(avatar: number): void {
    this.earlierWalker = avatar === this.avatar ? (this.walker ?? this.earlierWalker) : undefined;
    if (avatar !== this.avatar) this.pickups.pending.clear();
    this.avatar = avatar;
    this.walker = undefined;
    this.leaseUntilTick = 0;
    this.revision = 0;
    this.context.sightings.clear();
    this.pickups.items.clear();
    this.pickups.handleReturn();
  }

  handle(message: ProxyToClient, matchMs: number): void {
    const { sightings, emit } = this.context;
    const tick = this.tickAt(matchMs);
    switch (message.type) {
      case "record":
        this.handleRecord(this.sightingOf(message.avatar), message.record, matchMs);
        break;
      case "overrule":
        this.handleOverrule(message, matchMs);
        break;
      case "profile":
        this.sightingOf(message.avatar).profile = message.profile;
        break;
      case "margin":
        this.sightingOf(message.avatar).marginTiles = message.tiles;
        break;
      case "vitals":
        this.predictions.handleVitals(this.sightingOf(message.avatar), message.vitals);
        break;
      case "gone":
        sightings.delete(message.avatar);
        break;
      case "item":
        this.pickups.handleItem(message);
        break;
      case "itemGone":
        this.pickups.items.delete(message.item);
        break;
      case "itemLease":
        this.pickups.handleLease(message);
        break;
      case "outcome":
        this.pickups.handleOutcome(message, tick);
        break;
      case "edgeOutcome":
        this.pickups.handleEdgeOutcome(message, tick);
        break;
      case "lease":
        this.leaseUntilTick = message.untilTick;
        break;
      case "score":
        this.score = message.score;
        break;
      case "attack":
        this.handleAttack(message, tick);
        break;
      case "hit":
        this.fights.handleHit(message, tick);
        break;
      case "revoked":
        this.fights.handleRevoked(message);
        break;
      case "kill":
        emit({
          type: "kill",
          killer: message.killer,
          victim: message.victim,
          weapon: weaponOf(this.context.game, message).name,
        });
        break;
      case "standings":
        this.handleStandings(message.standings);
        break;
    }
  }

  scene(matchMs: number): Scene {
    const { game, sightings } = this.context;
    const { self } = this;
    const avatars = pictureAvatars(game, sightings.values(), self?.profile.party ?? 0, matchMs);
    const own = avatars.find(({ id }) => id === this.avatar);
    if (own) this.focus = { x: own.x, y: own.y };
    return {
      focus: this.focus,
      self: self && own && this.pictureSelf(self, own, matchMs),
      avatars,
      items: pictureItems(game, this.pickups, self?.profile.team, this.tickAt(matchMs)),
      projectiles: pictureProjectiles(this.fights, avatars, matchMs / game.tickMs),
      clockLeftMs: Math.max(0, (this.standings?.endTick ?? 0) * game.tickMs - matchMs),
    };
  }

  /** Whether this client has the last word on its own movement. */
  hasAuthority(matchMs: number): boolean {
    return clientDecides(this.context.authority.movement, this.tickAt(matchMs) <= this.leaseUntilTick);
  }

  private pictureSelf({ vitals }: Seen, avatar: SceneAvatar, matchMs: number): SceneSelf {
    const leftMs = (tick: number): number => Math.max(0, tick * this.context.game.tickMs - matchMs);
    const { game } = this.context;
    return {
      ...game.rules.describe(this.pickups.awarded(vitals, true).state),
      avatar,
      score: this.score,
      cooldownLeftMs: leftMs(this.fights.readyTick - 1),
      respawnLeftMs: isAlive(vitals.life) ? 0 : leftMs(vitals.sinceTick + game.ticks(game.rules.spawning.respawnMs)),
      authority: this.hasAuthority(matchMs) ? "client" : "server",
      leaseLeftMs: leftMs(this.leaseUntilTick),
      route: this.walker?.route?.waypoints ?? [],
    };
  }

  private sightingOf(id: number): Sighting {
    let sighting = this.context.sightings.get(id);
    if (!sighting) {
      sighting = new Sighting(id);
      sighting.own = id === this.avatar;
      this.context.sightings.set(id, sighting);
    }
    return sighting;
  }

  private handleRecord(sighting: Sighting, record: MotionRecord, matchMs: number): void {
    const { game, lookout } = this.context;
    const { track } = sighting;
    const adopt = (): void => track?.adopt(record, this.tickAt(matchMs) - 1);
    sighting.track ??= new Track(game, record);
    if (!track || sighting.revise(track, matchMs, game.tickMs, adopt) > JOLT_TILES) lookout.notice(sighting);
  }

  private handleOverrule({ revision, record }: Case<ProxyToClient, "overrule">, matchMs: number): void {
    const { game, emit, send, lookout, sightings } = this.context;
    const { walker } = this;
    const sighting = this.sightingOf(this.avatar);
    if (revision <= this.revision) return;
    this.revision = revision;
    send({ type: "heard", revision }, KEEPALIVE_MS);
    if (!walker) {
      this.walker = new Walker(this.context, record);
      if (this.earlierWalker) this.walker.resume(this.earlierWalker);
      sighting.track = this.walker.track;
      return;
    }
    const sameLife = record.life === walker.track.newest.life;
    const overrule = (): void => walker.overrule(record);
    const distanceTiles = sighting.revise(walker.track, matchMs, game.tickMs, overrule, CORRECTION_DECAY_MS);
    if (distanceTiles > JOLT_TILES) for (const other of sightings.values()) if (!other.own) lookout.notice(other);
    this.pickups.lookAgain();
    if (sameLife && sighting.alive && distanceTiles > 0) emit({ type: "correction", distanceTiles });
  }

  private handleAttack({ attack }: Case<ProxyToClient, "attack">, tick: number): void {
    const { self } = this;
    this.fights.handleAttack(attack, self);
    if (self) this.fights.judge(self, tick);
  }

  private handleStandings(standings: Standings): void {
    const before = this.standings;
    this.standings = standings;
    this.context.emit({ type: "standings", standings });
    if (before?.round !== standings.round) return;
    standings.flags.forEach((team, flag) => {
      if (team !== undefined && team !== before.flags[flag]) this.context.emit({ type: "capture", flag, team });
    });
  }
}
