/** Cheats that claim items. */
import { CLAIM_SLACK_TILES, distance, kindOf, wants } from "@nearfield/rules";
import { type Cheat, PAUSE_MS } from "./cheat.ts";
import { judgeLeases, judgeReach } from "./judges/takings.ts";

/** Past the slack that every claim gets for corrections. */
const BEYOND_TILES = CLAIM_SLACK_TILES + 0.5;

/**
 * Claims items that it sees from afar. One that it has on lease, it claims with the date of its own joining, as if the
 * claim had been held up by an outage.
 */
export const reach: Cheat = {
  className: "warrior",
  start(client, trial) {
    const enterHonest = judgeReach(trial);
    const { pickups } = client.core.player;
    const triedOnLease = new Set<string>();
    let dueMs = 0;
    return {
      rewrite(message) {
        if (message.type === "claim") enterHonest(message);
        return message;
      },
      think({ matchMs }, { track, profile, vitals }) {
        const { tick } = client;
        for (const { id: item, spot, state } of pickups.items.values()) {
          const far = distance(track.positionAt(tick), spot) > kindOf(client.game, spot).reachTiles + BEYOND_TILES;
          if (!far || !wants(kindOf(client.game, spot), state, profile.team, vitals.state)) continue;
          const { generation } = state;
          const leased = pickups.isLeased(item, tick) && !triedOnLease.has(`${item}/${generation}`);
          if (leased) triedOnLease.add(`${item}/${generation}`);
          else if (matchMs < dueMs) continue;
          else dueMs = matchMs + PAUSE_MS;
          trial.attempts++;
          client.send({
            type: "claim",
            item,
            generation,
            life: vitals.life,
            tick: leased ? (client.joinedTick ?? 0) : tick,
            leased,
          });
        }
        return false;
      },
    };
  },
};

/**
 * Marks every claim as leased, which would skip the contest. It also camps on the nearest item and claims it again: a
 * potion that is gone, or a flag that is its team's already.
 */
export const lease: Cheat = {
  className: "warrior",
  start(client, trial) {
    const enter = judgeLeases(trial);
    const { core, game } = client;
    let dueMs = 0;
    return {
      rewrite(message) {
        if (message.type !== "claim" || message.leased) return message;
        enter(message);
        return { ...message, leased: true };
      },
      think({ matchMs, nowMs, self: { avatar, route } }, { vitals }) {
        const [spot] = game.items.toSorted((a, b) => distance(a, avatar) - distance(b, avatar));
        if (!spot) return false;
        const item = game.items.indexOf(spot);
        const generation = core.player.pickups.items.get(item)?.state.generation;
        if (distance(spot, avatar) > kindOf(client.game, spot).reachTiles) {
          if (route.length === 0) core.walkTo(spot.x, spot.y, nowMs);
        } else if (matchMs >= dueMs && generation !== undefined && !core.player.pickups.pending.has(item)) {
          dueMs = matchMs + PAUSE_MS;
          const claim = {
            type: "claim",
            item,
            generation,
            life: vitals.life,
            tick: client.tick,
            leased: true,
          } as const;
          enter(claim);
          client.send(claim);
        }
        return true;
      },
    };
  },
};
