import { deltaOf, encode, proxyToClient } from "@nearfield/protocol";
import { AttackPace, type Game, type MotionRecord, type Profile, Track, type Vitals } from "@nearfield/rules";
import { gapFor, UNHURRIED_GAP_MS } from "./pacing.ts";
import { StateKey, type Viewer } from "./viewer.ts";

/** An avatar as this proxy holds it. It tells its viewers of each change. */
export class HeldAvatar {
  readonly id: number;
  /** What viewers may know. For a local avatar off the fast path, that is less than its session knows. */
  track: Track;
  readonly viewers = new Set<Viewer>();
  /** Where it lately stood. */
  x = 0;
  y = 0;
  ownerEpoch = 0;
  home = 0;
  profile: Profile | undefined;
  /** Of its virtual collision area, which it has at a replica that is not its home. */
  marginTiles = 0;
  /** As its server last gave them. */
  listedVitals: Vitals | undefined;
  /** The same after the verdicts that the server has yet to confirm, which is what viewers are told. */
  vitals: Vitals | undefined;
  /** When it may attack again, by the attacks that this proxy has judged. */
  readyTick = 0;
  readonly pace = new AttackPace();
  /** Until then it is taken from its server, and not from its home. That fallback was this long. */
  fallbackUntilTick = 0;
  fallbackTicks = 0;
  /** The server that keeps this proxy up to date on it. */
  listedBy: number | undefined;
  /** The server that did so until its connection was lost. */
  orphanOf: number | undefined;
  /** A server has listed it at some time. */
  confirmed = false;
  shownUntilMs = Number.NEGATIVE_INFINITY;
  /** That of its player, if it is attached here. */
  session: Viewer | undefined;
  /** For a player who is attached after the lease has come. */
  leaseUntilTick = 0;
  /** For the refresh of a view. */
  stamp = 0;
  /** Each encoded once, for all viewers. */
  profileBytes: Uint8Array | undefined;
  vitalsBytes: Uint8Array | undefined;
  private encoded: { readonly record: MotionRecord; readonly bytes: Uint8Array } | undefined;

  constructor(game: Game, id: number, first: MotionRecord) {
    this.id = id;
    this.track = new Track(game, first);
    this.x = first.x;
    this.y = first.y;
  }

  get recordBytes(): Uint8Array {
    const record = this.track.newest;
    if (this.encoded?.record !== record) {
      this.encoded = { record, bytes: encode(proxyToClient, { type: "record", avatar: this.id, record }) };
    }
    return this.encoded.bytes;
  }

  add(record: MotionRecord): void {
    const before = this.track.newest;
    const reached = this.viewers.size > 0 && this.track.positionAt(Math.max(record.tick, before.tick));
    if (!this.track.add(record) || this.track.newest === before || !reached) return;
    const { id: avatar, recordBytes } = this;
    const { newest } = this.track;
    const { intent } = newest;
    const delta = newest === record && deltaOf(record, before, reached);
    const brief = !delta
      ? undefined
      : encode(
          proxyToClient,
          intent.kind === "heading"
            ? { type: "heading", avatar, delta, heading: intent.heading }
            : { type: "turn", avatar, delta, intent },
        );
    for (const viewer of this.viewers) {
      if (viewer !== this.session)
        viewer.sendState(StateKey.record(avatar), recordBytes, gapFor(viewer, this), this, brief);
    }
  }

  /** Drops what a proxy said that is not, or no longer, its home. */
  discard(game: Game, first: MotionRecord): void {
    this.track = new Track(game, first);
    for (const viewer of this.viewers)
      if (viewer !== this.session) viewer.sendState(StateKey.record(this.id), this.recordBytes, 0, this);
  }

  setProfile(profile: Profile, marginTiles: number): void {
    const { id: avatar } = this;
    const margin =
      marginTiles + this.marginTiles > 0 ? encode(proxyToClient, { type: "margin", avatar, tiles: marginTiles }) : [];
    this.profile = profile;
    this.marginTiles = marginTiles;
    this.profileBytes = Uint8Array.of(...encode(proxyToClient, { type: "profile", avatar, profile }), ...margin);
    for (const viewer of this.viewers)
      viewer.sendState(StateKey.profile(this.id), this.profileBytes, UNHURRIED_GAP_MS, this);
  }

  showVitals(vitals: Vitals): void {
    const bytes = encode(proxyToClient, { type: "vitals", avatar: this.id, vitals });
    const known = this.vitalsBytes;
    if (known?.length === bytes.length && known.every((byte, index) => byte === bytes[index])) return;
    this.vitals = vitals;
    this.vitalsBytes = bytes;
    for (const viewer of this.viewers) viewer.sendState(StateKey.vitals(this.id), bytes, gapFor(viewer, this), this);
  }

  /** Those whom it `concerns` get it at once, even in a crowd. To the rest it is only an effect. */
  tellViewers(event: Uint8Array, concerns: (viewer: Viewer) => boolean, except?: Viewer): void {
    for (const viewer of this.viewers) {
      if (viewer === except) continue;
      if (concerns(viewer)) viewer.sendEvent(event);
      else viewer.sendEffect(event, this, gapFor(viewer, this));
    }
  }
}
