import type { Behaviour } from "@nearfield/bots";
import { ownedAvatars } from "../../observer/truth.ts";
import type { Run } from "../../run.ts";
import type { Cheat, Hack } from "./cheat.ts";
import { lease, reach } from "./claiming.ts";
import { decoy, falseVerdict, silentVictim } from "./judging.ts";
import { type CheatKind, HUNTED_KINDS } from "./kinds.ts";
import { marksman } from "./marksman.ts";
import { ModifiedClient } from "./modified-client.ts";
import { rewind, speed, teleport, walls } from "./moving.ts";
import { backdate, rapidFire, replay } from "./shooting.ts";
import { summaries } from "./summary.ts";
import { Trial } from "./trial.ts";

const CHEATS: Readonly<Record<CheatKind, Cheat>> = {
  speed,
  teleport,
  walls,
  rewind,
  reach,
  lease,
  rapidFire,
  backdate,
  replay,
  silentVictim,
  falseVerdict,
  decoy,
};

const THINK_MS = 100;

interface Accused {
  readonly client: ModifiedClient;
  readonly trial: Trial;
  hack: Hack | undefined;
}

/** Brings cheating bots into a run, lets them cheat in its measured time, and has each one judged. */
export class Referee {
  private readonly run: Run;
  private readonly accused: Accused[] = [];

  constructor(run: Run) {
    const { network } = run.stage;
    const { onDeliver } = network;
    this.run = run;
    network.onDeliver = (from, to, bytes) => {
      onDeliver?.(from, to, bytes);
      for (const { trial } of this.accused) if (trial.actor.host === from) trial.heardMs = run.stage.matchMs;
    };
    run.serverListeners.push((server, event) => {
      for (const { trial } of this.accused) for (const judge of trial.judges) judge.handleServerEvent?.(server, event);
    });
    run.at(0, () => this.look());
    run.at(run.durationMs, () => run.notes.push(...summaries(this.accused.map(({ trial }) => trial))));
  }

  /** The bot plays as `behaviour` does, whenever its cheat leaves it the controls. */
  admit(kind: CheatKind, proxy: number, behaviour: Behaviour, sly: boolean): void {
    const { run } = this;
    const { stage } = run;
    const key = `cheat-${stage.actors.length}`.padEnd(16, ".");
    const mind: Behaviour = (setup) => {
      const think = behaviour(setup);
      let thinkAtMs = Number.NEGATIVE_INFINITY;
      return (moment) => {
        const { self } = client.core.player;
        client.joinedTick ??= client.tick - 1;
        if (run.measuring) bot.hack ??= CHEATS[kind].start(client, trial);
        client.hack = run.measuring ? bot.hack : undefined;
        const busy = self && moment.self.avatar.alive && !moment.standings.over && client.hack?.think?.(moment, self);
        if (!busy && moment.nowMs >= thinkAtMs) thinkAtMs = moment.nowMs + think(moment);
        return THINK_MS;
      };
    };
    stage.cheatKeys.add(key);
    const { teams } = stage.game.settings;
    const team = this.accused.length % teams;
    const actor = run.join(proxy, mind, key, { className: CHEATS[kind].className, team });
    const client = new ModifiedClient(stage.game, actor, sly);
    const trial = new Trial(kind, stage, actor);
    const bot: Accused = { client, trial, hack: undefined };
    this.accused.push(bot);
    run.measures.cheats.push(trial);
    if (!HUNTED_KINDS.includes(kind)) return;
    const enemy = { className: "archer", team: (team + 1) % teams } as const;
    trial.marksman = run.join((proxy + 1) % stage.proxies.length, marksman(stage, actor), undefined, enemy);
  }

  private look(): void {
    const { run, accused } = this;
    const { stage } = run;
    const witnesses = stage.actors.filter((actor) => !stage.isCheat(actor)).map(({ host }) => host.core.client);
    const evidence = { tick: Math.floor(stage.matchMs / stage.game.tickMs), owned: ownedAvatars(stage), witnesses };
    for (const bot of accused) {
      const { trial } = bot;
      trial.strikes = stage.match.core.players.get(trial.avatar)?.strikes ?? trial.strikes;
      if (trial.fate === "removed") trial.actor.gone = true;
      if (!run.measuring) bot.client.hack = undefined;
      for (const judge of trial.judges) judge.look?.(evidence);
    }
    run.at(run.nowMs + stage.game.tickMs, () => this.look());
  }
}
