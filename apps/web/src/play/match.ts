import { ClientCore, type ClientEvent, type JoinRequest, type Scene } from "@nearfield/client-core";
import { fetchSanctions, type Sanctions } from "@nearfield/control/ticket-request";
import type { WorldListing } from "@nearfield/control/world-listing";
import type { Refusal } from "@nearfield/protocol";
import { type Game, type ItemSpot, judgeOf, leadersOf, type State } from "@nearfield/rules";
import type { Point } from "@nearfield/world";
import { Minimap } from "../render/minimap.ts";
import type { WorldView } from "../render/view.ts";
import { flagsOf } from "../skins/landmarks.ts";
import type { Skin } from "../skins/skin.ts";
import { Speaker } from "../sound/speaker.ts";
import { beaconsOf } from "./beacons.ts";
import { HitTimer } from "./hit-timer.ts";
import { Hud } from "./hud.svelte.ts";
import { listen, type PanelAction } from "./input/devices.ts";
import { Pilot } from "./input/pilot.ts";
import { keptOnMap } from "./input/places.ts";
import { kitOf } from "./kit.ts";
import { Connection, type Turndown } from "./net/connection.ts";
import { preferences } from "./preferences.svelte.ts";
import { inviteLink, pinnedProxyIn } from "./seat.ts";
import { type Heard, soundOf } from "./soundtrack.ts";

export interface Venue {
  readonly directory: WorldListing;
  readonly game: Game;
  readonly skin: Skin;
  readonly view: WorldView;
  /** The element that holds the view. */
  readonly surface: HTMLElement;
}

/** Why play stopped. A full world and a stale join are not among them: those are retried. */
export type Ending = Exclude<Refusal, "full" | "stale"> | "left" | Turndown;

const PANELS_EVERY_MS = 100;
const ASK_EVERY_MS = 1000;
const UNSHOWN_LIMIT = 200;

/** One for the page's life, as a browser allows few audio contexts. */
const speaker = new Speaker();

/** One player's stay in the world: joins the client core to the network, the screen, the speaker and the controls. */
export class Match {
  readonly hud: Hud;
  readonly request: JoinRequest;
  /** It carries the party, and the world's join code if there is one. */
  readonly inviteLink: string;
  readonly game: Game;
  readonly skin: Skin;
  readonly flags: readonly ItemSpot[];
  readonly core: ClientCore;
  readonly connection: Connection;
  readonly pilot: Pilot;
  readonly minimap: Minimap;
  admitted = false;
  readonly #view: WorldView;
  readonly #hitTimer: HitTimer;
  readonly #onEnd: (ending: Ending) => void;
  readonly #ended = new AbortController();
  /** Events wait for the next frame, whose scene has everyone where the event left them. */
  readonly #unshown: ClientEvent[] = [];
  #scene: Scene | undefined;
  #panelsAtMs = 0;
  #panelsState: State | undefined;
  #askedAtMs = 0;
  #checkingMute = false;

  constructor(
    { directory, game, skin, view, surface }: Venue,
    request: JoinRequest,
    code: string,
    onEnd: (ending: Ending) => void,
  ) {
    this.hud = new Hud(game, skin);
    this.request = request;
    this.inviteLink = inviteLink(location, request.party ?? "", code);
    this.game = game;
    this.skin = skin;
    this.flags = flagsOf(game);
    this.#view = view;
    this.#onEnd = onEnd;
    this.#hitTimer = new HitTimer(game.tickMs);
    this.core = new ClientCore(game, request);
    this.minimap = new Minimap(game, skin);
    this.pilot = new Pilot(this.core, game, () => this.connection.pump());
    this.connection = new Connection(this.core, {
      ...{ directory, pinned: pinnedProxyIn(location.search), code },
      status: (status) => {
        this.hud.status = status;
      },
      event: (event) => this.#handle(event),
      turnedDown: (reason) => this.#end(reason),
    });
    const { signal } = this.#ended;
    listen(
      {
        surface,
        camera: view.camera,
        pilot: this.pilot,
        bindings: () => preferences.bindings,
        toggle: (panel) => this.toggle(panel),
        act: (ability) => this.act(ability),
        mark: (at) => this.mark(at),
      },
      signal,
    );
    for (const type of ["pointerup", "keydown"]) addEventListener(type, () => speaker.unlock(), { signal });
    if (navigator.userActivation?.isActive) speaker.unlock();
  }

  /** Returns false while there is nothing to draw yet. */
  frame(nowMs: number): boolean {
    const scene = this.core.scene(nowMs);
    if (!scene) return false;
    const { hud } = this;
    this.#scene = scene;
    this.pilot.update(scene, nowMs);
    for (const event of this.#unshown.splice(0)) {
      this.#view.effects.show(event, scene, nowMs);
      this.#sound(soundOf(event, scene, this.game, this.skin));
      if (event.type === "revoked" && event.fatal) this.pilot.undoDeath(event.victim);
    }
    const holders = this.core.standings?.flags ?? [];
    this.#view.draw(scene, nowMs, {
      beacons: beaconsOf(scene, this.flags, holders, hud.marks),
      target: this.pilot.target,
      network: hud.panels.network ? { topology: hud.topology } : undefined,
    });
    // A panel's turn may be further off than the whole wait for a hit.
    const stateChanged = this.core.player.self?.vitals.state !== this.#panelsState;
    if (stateChanged || nowMs - this.#panelsAtMs >= PANELS_EVERY_MS) this.#refreshPanels(scene, nowMs);
    return true;
  }

  toggle(panel: PanelAction): void {
    const { panels } = this.hud;
    if (panel === "sound") preferences.general.sound = !preferences.general.sound;
    else if (panel === "menu" && panels.board) panels.board = false;
    else if (panel !== "chat" || this.hud.self) panels[panel] = !panels[panel];
    if (panel === "chat" && panels.chat) void this.#checkMute();
    this.#askedAtMs = 0;
  }

  /** By its place among the game's abilities. The gesture shows at once, also where the effect waits for the server. */
  act(ability: number): void {
    const nowMs = performance.now();
    const self = this.#scene?.self;
    const name = this.game.rules.abilities[ability]?.name;
    const slot = kitOf(this.game, this.skin, this.core, self).abilities[ability];
    if (!self?.avatar.alive || name === undefined || !slot) return;
    if (!slot.ready) {
      this.hud.notify(slot.skin.refusal(self), nowMs);
      return;
    }
    this.core.act(name, nowMs);
    this.connection.pump();
    this.#sound({ cue: slot.skin.cue });
    if (slot.skin.picture) this.#view.effects.raise(slot.skin.picture, self.avatar, nowMs);
  }

  mark(at: Point | undefined): void {
    const self = this.#scene?.self?.avatar;
    if (!self) return;
    const place = keptOnMap(at ?? self, this.game.map);
    this.core.mark(place.x, place.y, performance.now());
    this.connection.pump();
    this.#view.effects.pulse("#ffffff", place, 48, performance.now());
    void this.#checkMute();
  }

  say(text: string): void {
    this.core.say(text, performance.now());
    this.connection.pump();
    void this.#checkMute();
  }

  leave(): void {
    this.core.leave(performance.now());
    this.connection.pump();
    this.#end("left");
  }

  #end(ending: Ending): void {
    if (this.#ended.signal.aborted) return;
    this.#ended.abort();
    this.connection.stop();
    // The match room sends a banned player away as it does a kicked one.
    if (ending === "removed") void this.#sanctions().then((found) => this.#onEnd(found?.banned ? "banned" : ending));
    else this.#onEnd(ending);
  }

  /** Nothing if the world does not answer. */
  #sanctions(): Promise<Sanctions | undefined> {
    return fetchSanctions(location.origin, this.request.key).catch(() => undefined);
  }

  /** Asked whenever a mute would matter, so that a quiet player costs the world nothing. */
  async #checkMute(): Promise<void> {
    if (this.#checkingMute) return;
    this.#checkingMute = true;
    const found = await this.#sanctions();
    this.#checkingMute = false;
    if (found) this.hud.hearOfMute(found.muted, performance.now());
  }

  #handle(event: ClientEvent): void {
    const nowMs = performance.now();
    if (event.type === "refused" && event.reason !== "full" && event.reason !== "stale") {
      this.#end(event.reason);
      return;
    }
    if (event.type === "joined") {
      this.admitted = true;
      this.pilot.resume(nowMs);
    }
    const { avatar } = this.core.player;
    if (event.type === "attack" && event.avatar === avatar) this.#hitTimer.attacked(this.core.matchMs(nowMs));
    if (event.type === "hit" && event.attacker === avatar) this.#hitTimer.hit(event.id, this.core.matchMs(nowMs));
    if (event.type === "standings" && event.standings.over && this.hud.standings?.over === false) {
      const { self } = this.hud;
      const lost = self && this.game.rules.teamScoring && !leadersOf(event.standings.scores).includes(self.team);
      this.#sound({ cue: lost ? "defeat" : "victory" });
      this.#askedAtMs = 0;
    }
    // A hidden tab draws no frames, and must not play all that it missed when it returns.
    if (this.hud.record(event, nowMs) && !document.hidden && this.#unshown.length < UNSHOWN_LIMIT)
      this.#unshown.push(event);
  }

  #sound(heard: Heard | undefined): void {
    if (heard && preferences.general.sound) speaker.play(heard.cue, heard.loudness, heard.pan);
  }

  #refreshPanels(scene: Scene, nowMs: number): void {
    const { hud, core, connection } = this;
    this.#panelsAtMs = nowMs;
    this.#panelsState = core.player.self?.vitals.state;
    hud.kit = kitOf(this.game, this.skin, core, scene.self);
    this.pilot.armed = hud.kit.armed;
    hud.follow(scene, nowMs);
    this.minimap.draw(scene, core.standings?.flags ?? [], hud.marks, nowMs);
    hud.network.transport = connection.transport;
    if (hud.panels.network) {
      hud.network.replicated = this.game.settings.topology === "replicated";
      hud.network.authority = scene.self?.authority;
      hud.network.hitDelayMs = this.#hitTimer.delayMs;
      hud.network.leaseLeftMs = scene.self?.leaseLeftMs ?? 0;
      hud.network.region = this.game.regions.at(scene.focus.x, scene.focus.y);
    }
    if (nowMs - this.#askedAtMs < ASK_EVERY_MS || hud.status !== "playing") return;
    this.#askedAtMs = nowMs;
    hud.network.proxy = connection.proxy?.name ?? "";
    hud.network.pingMs = Math.round(core.pingMs);
    hud.network.mode = core.mode;
    const { weapon } = hud.kit;
    hud.network.judge = weapon && judgeOf(core.authority, weapon);
    if (hud.panels.board || hud.standings?.over || !this.game.rules.teamScoring) core.ask("board", nowMs);
    if (hud.panels.network) core.ask("topology", nowMs);
    connection.pump();
  }
}
