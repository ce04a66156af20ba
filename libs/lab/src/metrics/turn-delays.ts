import { inView, type MotionRecord } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import { Mean, ratio } from "./mean.ts";

const NEAR_TILES = 8;
/** A viewer that still lacks a turn after this long is counted with this delay. */
const TURN_CAP_MS = 3000;

const FAR = 1;
const NEAR = 2;

interface Turn {
  readonly seq: number;
  readonly life: number;
  readonly atMs: number;
  /** By viewer's slot: `FAR` or `NEAR` while it waits for this turn. */
  readonly audience: Uint8Array;
  waiting: number;
}

interface Player {
  readonly avatar: number;
  readonly slot: number;
  x: number;
  y: number;
  life: number;
  proxy: number;
  present: boolean;
  /** Those that someone still waits for, oldest first. */
  turns: Turn[];
}

/** Times each turn to every player who had the avatar in view when it was made. All times are on one clock. */
export class TurnDelays {
  onSeen: ((avatar: number, seq: number, viewer: number, delayMs: number) => void) | undefined;
  private readonly directMs: (fromProxy: number, toProxy: number) => number;
  private readonly byAvatar = new Map<number, Player>();
  private readonly players: Player[] = [];
  private readonly countByMs = new Float64Array(TURN_CAP_MS + 1);
  private readonly all = new Mean();
  private readonly near = new Mean();
  private readonly sameSite = new Mean();
  private readonly limit = new Mean();
  private readonly nearLimit = new Mean();
  private dropped = 0;

  /** `directMs` is the wire time between players at two proxies. */
  constructor(directMs: (fromProxy: number, toProxy: number) => number) {
    this.directMs = directMs;
  }

  /** Says where a player's view is centred. Call it a few times a second. */
  place(avatar: number, proxy: number, at: Point, life: number): void {
    let player = this.byAvatar.get(avatar);
    if (!player) {
      player = { avatar, slot: this.players.length, x: at.x, y: at.y, life, proxy, present: true, turns: [] };
      this.players.push(player);
      this.byAvatar.set(avatar, player);
    }
    player.x = at.x;
    player.y = at.y;
    player.life = life;
    player.proxy = proxy;
    player.present = true;
  }

  /** The player has no view until it is placed again. */
  remove(avatar: number): void {
    const player = this.byAvatar.get(avatar);
    if (player) player.present = false;
  }

  sent(avatar: number, record: MotionRecord, atMs: number): void {
    const sender = this.byAvatar.get(avatar);
    if (!sender) return;
    const audience = new Uint8Array(this.players.length);
    let waiting = 0;
    for (const viewer of this.players) {
      if (!inView(viewer, record, 0) || viewer === sender || !viewer.present) continue;
      const near = (viewer.x - record.x) ** 2 + (viewer.y - record.y) ** 2 <= NEAR_TILES ** 2;
      audience[viewer.slot] = near ? NEAR : FAR;
      waiting++;
    }
    if (waiting > 0) sender.turns.push({ seq: record.seq, life: record.life, atMs, audience, waiting });
  }

  /** A record also ends the wait for every earlier turn, which it supersedes. */
  saw(viewerAvatar: number, avatar: number, record: Pick<MotionRecord, "seq" | "life">, atMs: number): void {
    const sender = this.byAvatar.get(avatar);
    const viewer = this.byAvatar.get(viewerAvatar);
    if (!sender || !viewer) return;
    for (const turn of sender.turns) {
      if (!turn.audience[viewer.slot]) continue;
      if (record.life > turn.life) this.drop(turn, viewer);
      else if (record.seq >= turn.seq) this.count(sender, turn, viewer, Math.min(TURN_CAP_MS, atMs - turn.atMs));
    }
    while (sender.turns[0]?.waiting === 0) sender.turns.shift();
  }

  /** Closes the turns that have reached the cap. Call it a few times a second. */
  expire(nowMs: number): void {
    this.closeOlderThan(TURN_CAP_MS, nowMs);
  }

  /** At the end of a run, counts the turns that are still awaited with the time that they have waited. */
  finish(nowMs: number): void {
    this.closeOlderThan(0, nowMs);
  }

  /** For a fresh world, whose avatars have the same numbers. The totals stay. */
  forgetPlayers(): void {
    this.byAvatar.clear();
    this.players.length = 0;
  }

  metrics() {
    return {
      turnDelayMeanMs: this.all.value,
      turnDelayP99Ms: this.percentileMs(0.99),
      turnDelayNearMeanMs: this.near.value,
      turnDelaySameSiteMeanMs: this.sameSite.value,
      turnDelayLimitMeanMs: this.limit.value,
      turnDelayNearLimitMeanMs: this.nearLimit.value,
      turnsSeen: this.all.count,
      turnsDroppedShare: ratio(this.dropped, this.dropped + this.all.count),
    };
  }

  private closeOlderThan(ageMs: number, nowMs: number): void {
    for (const sender of this.players) {
      for (let turn = sender.turns[0]; turn && nowMs - turn.atMs >= ageMs; turn = sender.turns[0]) {
        sender.turns.shift();
        for (const viewer of this.players) {
          if (!turn.audience[viewer.slot]) continue;
          const owed = sender.life === turn.life && viewer.present && inView(viewer, sender, 0);
          if (owed) this.count(sender, turn, viewer, Math.min(TURN_CAP_MS, nowMs - turn.atMs));
          else this.drop(turn, viewer);
        }
      }
    }
  }

  private count(sender: Player, turn: Turn, viewer: Player, delayMs: number): void {
    const limitMs = this.directMs(sender.proxy, viewer.proxy);
    const bin = Math.max(0, Math.round(delayMs));
    this.countByMs[bin] = (this.countByMs[bin] as number) + 1;
    this.all.add(delayMs);
    this.limit.add(limitMs);
    if (sender.proxy === viewer.proxy) this.sameSite.add(delayMs);
    if (turn.audience[viewer.slot] === NEAR) {
      this.near.add(delayMs);
      this.nearLimit.add(limitMs);
    }
    turn.audience[viewer.slot] = 0;
    turn.waiting--;
    this.onSeen?.(sender.avatar, turn.seq, viewer.avatar, delayMs);
  }

  private drop(turn: Turn, viewer: Player): void {
    turn.audience[viewer.slot] = 0;
    turn.waiting--;
    this.dropped++;
  }

  private percentileMs(share: number): number | null {
    if (this.all.count === 0) return null;
    let below = 0;
    return this.countByMs.findIndex((count) => {
      below += count;
      return below >= share * this.all.count;
    });
  }
}
