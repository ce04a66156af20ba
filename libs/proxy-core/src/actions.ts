/** Checks what a player claims to have done, dates it, and sends it to the server that decides. */
import { type Case, type ClientToProxy, WireError } from "@nearfield/protocol";
import {
  actsAtEdge,
  BACKDATE_MS,
  type ItemSpot,
  judgeOf,
  mayAct,
  mayHaveReached,
  ownerAt,
  weaponOf,
} from "@nearfield/rules";
import type { Edge } from "./edge.ts";
import type { LocalAvatar } from "./local-avatar.ts";

type Action = Case<ClientToProxy, "attack" | "claim" | "release" | "verdict" | "act">;

function dated(context: Edge, local: LocalAvatar, claimedTick: number): number {
  return Math.min(Math.max(claimedTick, local.earliestActionTick), context.latestTick);
}

function spotOf(context: Edge, item: number): ItemSpot {
  const spot = context.game.items[item];
  if (!spot) throw new WireError("no such item");
  return spot;
}

function attack(context: Edge, local: LocalAvatar, action: Case<Action, "attack">): void {
  const { game, authority } = context;
  const { team, classIndex } = local.profile;
  const weapon = weaponOf(game, local.profile);
  const { cooldownMs } = weapon;
  if (!local.conduct.checkCooldown(action.tick, cooldownMs, context.nowMs)) return;
  // A late attack must not cost the player the next one, which then waits for the cooldown.
  const tick = Math.max(dated(context, local, action.tick), local.readyTick);
  const stale = action.tick < context.tick - game.ticks(BACKDATE_MS);
  const early = tick > context.latestTick;
  if (!weapon.mayUse(local.vitals.state) || stale || early || !local.alive) return;
  local.readyTick = tick + game.ticks(cooldownMs);
  const { x, y } = local.track.positionAt(tick);
  const { aim, target } = action;
  const id = Math.min(action.tick, tick);
  const attack = { avatar: local.id, id, tick, team, classIndex, x, y, aim, target, judge: judgeOf(authority, weapon) };
  if (local.launch(attack)) context.hits.show(attack);
}

function claim(context: Edge, local: LocalAvatar, action: Case<Action, "claim">): void {
  const { game, contests, nowMs } = context;
  const spot = spotOf(context, action.item);
  const past = Math.min(action.tick, context.latestTick);
  const reached = mayHaveReached(game, local.track.positionAt(past), spot);
  if (!reached && past === action.tick && local.conduct.agreesAt(past)) local.conduct.strike("reach", nowMs);
  const lent = action.leased && local.conduct.checkLease(action.item, action.tick, nowMs);
  // Under a lease the item was nobody else's to take, so the claim keeps its date and survives an outage.
  const vouched = action.leased
    ? reached || local.isBacklog(action.tick)
    : reached && !local.isSated(action.item) && action.tick >= context.tick - game.ticks(BACKDATE_MS);
  const tick = action.leased ? past : dated(context, local, action.tick);
  if (vouched && (lent || context.authority.pickup === "client"))
    local.ledger.handleWin(action.item, action.generation);
  contests.claim({ ...action, avatar: local.id, tick, vouched });
}

function act(context: Edge, local: LocalAvatar, { ability, tick: claimedTick }: Case<Action, "act">): void {
  const { game } = context;
  const { id: avatar, vitals, profile } = local;
  if (!actsAtEdge(game, context.authority)) {
    local.tellOwner({ type: "act", avatar, ability, tick: dated(context, local, claimedTick) }, true);
    return;
  }
  if (!mayAct(game, ability, local.ledger.awardedVitals, profile)) return;
  const tick = local.ledger.dateAct(Math.min(claimedTick, context.latestTick));
  if (tick === undefined) return;
  local.tellOwner({ type: "act", avatar, ability, tick }, true);
  local.multicast({ type: "act", avatar, ability, life: vitals.life, tick }, tick);
  context.verdicts.showAct(local.held, ability, tick);
}

export function handleAction(context: Edge, local: LocalAvatar, action: Action): void {
  const { game, uplinks, hits, nowMs } = context;
  if (action.type !== "release" && action.type !== "verdict") local.conduct.checkStamp(action.tick, nowMs);
  switch (action.type) {
    case "attack":
      attack(context, local, action);
      break;
    case "claim":
      claim(context, local, action);
      break;
    case "release": {
      const spot = spotOf(context, action.item);
      if (!context.contests.release(local.id, action))
        uplinks.send(ownerAt(game, spot.x, spot.y), { ...action, avatar: local.id }, true, nowMs);
      break;
    }
    case "verdict":
      hits.handleVerdict(local, action.attacker, action.id, Math.min(action.tick, context.tick + 2));
      break;
    case "act":
      act(context, local, action);
      break;
  }
}
