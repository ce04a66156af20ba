/** The fight in one mode. It times each blow from its input until both of its players hold the damage. */
import type { ClientEvent } from "@nearfield/client-core";
import { createGame } from "@nearfield/games";
import { type Actor, changeNetwork, conditionsBetween, parseScenario, Stage } from "@nearfield/lab";
import type { Host } from "@nearfield/netsim";
import { attackKey, type Mode } from "@nearfield/rules";
import { DUELLISTS, duellistBehaviour, MAP_TEXT, SIGNS } from "./fight.ts";
import { changeOf, type NetworkSliders, networkOf } from "./network-sliders.ts";
import { type FieldView, type Readings, type Swing, Trial } from "./trial.ts";
import { WindowMean } from "./window-mean.ts";

const DOORS_OPEN_MS = 1500;
const WARMUP_MS = 6000;
const PLAY_MS = 3_600_000;
/** Longer than the walk back after a death, and for kills than a whole duel, so that the curves have no gaps. */
const HIT_WINDOW_MS = 12_000;
const KILL_WINDOW_MS = 20_000;
/** No verdict takes longer at any setting of the sliders, but for bad luck. */
const FORGET_MS = 5000;

interface Blow extends Swing {
  readonly attacker: number;
  readonly rivalIndex: number;
  readonly sameSite: boolean;
  readonly key: number;
  /** The players that hold its damage, and those that hold its death. */
  readonly holders: Record<"hit" | "kill", Set<number>>;
  heldMs: number | undefined;
}

export class FightTrial extends Trial {
  readonly #change: (sliders: NetworkSliders) => void;
  readonly #sameSiteHits = new WindowMean(HIT_WINDOW_MS);
  readonly #twoSiteHits = new WindowMean(HIT_WINDOW_MS);
  readonly #kills = new WindowMean(KILL_WINDOW_MS);
  readonly #revoked = new Set<number>();
  #blows: Blow[] = [];

  constructor(mode: Mode, seed: number, sliders: NetworkSliders) {
    let { network } = parseScenario({ network: networkOf(sliders) });
    const settings = { mode, seed, servers: 1, matchSeconds: 7200, startScore: 1_000_000 };
    const game = createGame({ mapName: "Lab", mapText: MAP_TEXT, settings });
    super(
      mode,
      new Stage({
        game,
        onServerEvent: (_, event) => {
          if (event.type === "hit") this.#noteBlow(this.stage.rooms.servers[0] as Host, event.attacker);
        },
        proxies: 2,
        seed,
        conditions: (from, to) => conditionsBetween(network, from.address, to.address),
      }),
    );
    this.#change = (changed) => {
      network = changeNetwork(network, changeOf(changed));
    };
    this.runFor(DOORS_OPEN_MS);
    for (const [index, { site, team }] of DUELLISTS.entries()) {
      const { host } = this.stage.join(site, {
        behaviour: duellistBehaviour(seed, index),
        join: { team, className: "warrior" },
        onEvent: (event, nowMs) => this.#observe(index, event, nowMs),
      });
      host.core.client.probe = { sent: () => this.packets.noteTurn(host, site), saw: () => {} };
    }
    this.begin(WARMUP_MS);
  }

  get done(): boolean {
    return this.nowMs >= PLAY_MS;
  }

  runFor(ms: number): void {
    this.stage.network.agenda.runUntil(this.nowMs + ms);
  }

  setSliders(sliders: NetworkSliders): void {
    this.#change(sliders);
  }

  field(): FieldView {
    return { nowMs: this.nowMs, players: this.players(), signs: SIGNS, swings: this.#blows };
  }

  protected read(): Readings {
    const { nowMs } = this;
    this.#blows = this.#blows.filter(({ atMs }) => nowMs - atMs < FORGET_MS);
    return {
      sameSiteHitMs: this.#sameSiteHits.at(nowMs),
      twoSiteHitMs: this.#twoSiteHits.at(nowMs),
      killMs: this.#kills.at(nowMs),
      revoked: this.#revoked.size,
    };
  }

  #observe(index: number, event: ClientEvent, clientMs: number): void {
    const { host } = this.stage.actors[index] as Actor;
    const { client } = host.core;
    const { avatar } = client.player;
    // What the attacker sends now is the blow, and what its victim sends is a verdict.
    if (event.type === "attack") this.#noteBlow(host, event.avatar);
    if (event.type === "attack" && event.avatar === avatar) {
      const { x, y, facing } = event;
      const key = attackKey(avatar, client.player.tickAt(client.matchMs(clientMs)));
      const sameSite = DUELLISTS[index]?.site === DUELLISTS[index ^ 1]?.site;
      const holders = { hit: new Set<number>(), kill: new Set<number>() };
      this.#blows.push({
        x,
        y,
        facing,
        atMs: this.nowMs,
        heldMs: undefined,
        key,
        attacker: avatar,
        rivalIndex: index ^ 1,
        sameSite,
        holders,
      });
    } else if (event.type === "revoked") {
      this.#revoked.add(attackKey(event.attacker, event.id));
    } else if (event.type === "hit") {
      const blow = this.#blows.find(({ key }) => key === attackKey(event.attacker, event.id));
      if (!blow || !this.#completes(blow, "hit", index)) return;
      blow.heldMs = this.nowMs;
      (blow.sameSite ? this.#sameSiteHits : this.#twoSiteHits).add(this.nowMs, this.nowMs - blow.atMs);
    } else if (event.type === "kill") {
      const blow = this.#blows.findLast(({ attacker }) => attacker === event.killer.id);
      if (blow && this.#completes(blow, "kill", index)) this.#kills.add(this.nowMs, this.nowMs - blow.atMs);
    }
  }

  #noteBlow(host: Host, attacker: number): void {
    const actor = this.stage.actors.find((each) => each.host.core.client.player.avatar === attacker);
    if (actor) this.packets.noteTurn(host, actor.proxy);
  }

  /** Whether this player is the later of the blow's two to learn of it. */
  #completes({ rivalIndex, holders }: Blow, what: "hit" | "kill", index: number): boolean {
    if ((index !== rivalIndex && index !== (rivalIndex ^ 1)) || holders[what].has(index)) return false;
    return holders[what].add(index).size === 2;
  }
}
