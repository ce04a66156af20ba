import { ProxyCore } from "@nearfield/proxy-core";
import { distance } from "@nearfield/rules";
import { InputError } from "@nearfield/world";
import { ownedAvatars } from "../../observer/truth.ts";
import type { Run } from "../../run.ts";
import { alter } from "./altered-proxy.ts";
import { Gains } from "./gains.ts";
import { ROGUE_KINDS } from "./kinds.ts";
import { TRICKS } from "./tricks.ts";

const ACT_MS = 500;
const LOOK_MS = 40;
/** More than the delay through a server makes of an honest turn. */
const FALSE_TILES = 3;

/**
 * Alters the proxies that a scenario names, for the measured time, and watches what the others believe of their
 * players.
 */
export function playRogues(run: Run): void {
  const { stage, scenario } = run;
  const every = (gapMs: number, action: () => void): void =>
    run.at(run.nowMs + gapMs, () => {
      if (run.measuring) action();
      every(gapMs, action);
    });
  for (const kind of ROGUE_KINDS) {
    const proxy = scenario.rogues?.[kind];
    if (proxy === undefined) continue;
    const host = stage.proxies[proxy];
    if (!host) throw new InputError(`rogues.${kind}: there is no proxy ${proxy}; they count from 0`);
    if (!(host.core instanceof ProxyCore)) throw new InputError("rogues: a replicated world trusts its proxies");
    const { context } = host.core;
    const trick = TRICKS[kind](context);
    stage.rogueProxies.add(proxy);
    alter(context, trick, () => run.measuring);
    every(ACT_MS, () => host.act(() => trick.act?.()));
    run.at(run.durationMs, () => {
      const blame = stage.match.core.blames.find((each) => each.proxy === proxy);
      run.notes.push(`${kind} at proxy ${proxy}: ${blame ? `blamed for a false ${blame.offence}` : "not blamed"}`);
    });
  }
  const sinceMs = new Map<string, number>();
  const gains = new Gains(run);
  run.serverListeners.push((_server, event) => gains.handleServerEvent(event));
  run.clientListeners.push((actor, event) => gains.handleClientEvent(actor, event));
  every(LOOK_MS, () => {
    lookForFalseViews(run, sinceMs);
    gains.judgeSteps();
  });
}

/**
 * A view is false while it shows an avatar of a rogue far from where the server has it, or shows anyone with
 * another state than the server has.
 */
function lookForFalseViews({ stage, measures, nowMs }: Run, sinceMs: Map<string, number>): void {
  const tick = Math.floor(stage.matchMs / stage.game.tickMs);
  const owned = ownedAvatars(stage);
  const found = new Set<string>();
  const note = (view: string): void => {
    found.add(view);
    if (!sinceMs.has(view)) sinceMs.set(view, nowMs);
    measures.falseViewMs.add(nowMs + LOOK_MS - (sinceMs.get(view) as number));
  };
  for (const [proxy, { core }] of stage.proxies.entries()) {
    if (stage.rogueProxies.has(proxy)) continue;
    for (const { id, home, track, vitals, viewers } of core.avatars.values()) {
      const truth = owned.get(id);
      if (!truth || !vitals || viewers.size === 0) continue;
      // Each state is a view of its own, since in a fight an honest one is ahead of the server's all the time.
      if (String(vitals.state) !== String(truth.vitals.state)) note(`${proxy}/${id}/${vitals.state}`);
      if (!stage.rogueProxies.has(home) || vitals.life !== truth.vitals.life) continue;
      if (distance(track.positionAt(tick), truth.track.positionAt(tick)) > FALSE_TILES) note(`${proxy}/${id}`);
    }
  }
  for (const view of sinceMs.keys()) if (!found.has(view)) sinceMs.delete(view);
}
