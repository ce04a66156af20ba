import { indexOf, roleOf } from "@nearfield/protocol";
import type { Point } from "@nearfield/world";
import { hostName } from "../metrics/traffic.ts";
import { messagesBetween } from "../observer/wiretap.ts";
import type { Invariant } from "./invariant.ts";

/** An avatar counts as in its region from a tile outside it, and walks a tile between two checks. */
const SLACK_TILES = 3;

interface Sent {
  readonly from: number;
  readonly proxy: number;
  readonly avatar: number;
  readonly at: Point;
}

/**
 * A regional proxy is sent records only of its own players and of the regions that it subscribes to. A proxy drops the
 * others, so this is judged on the wire. A sender may act on whatever was so at a time that it can still be behind on.
 */
export const subscribersOnly: Invariant = (stage, { fail }, outages) => {
  const { game, network } = stage;
  const { regions } = game;
  if (game.settings.topology === "replicated") return {};
  /** For each proxy, when it last subscribed to each region, and when it last had a reason to hear of each avatar. */
  const interests = stage.proxies.map(() => ({
    regionMs: new Map<number, number>(),
    avatarMs: new Map<number, number>(),
  }));
  const around = ({ x, y }: Point): number[] =>
    regions.touching(x - SLACK_TILES, y - SLACK_TILES, x + SLACK_TILES, y + SLACK_TILES);
  const isLately = (atMs: number | undefined): boolean => atMs !== undefined && atMs >= outages.heardMs;
  let doubtful: Sent[] = [];

  function isDue({ proxy, avatar, at }: Sent): boolean {
    const interest = interests[proxy];
    return isLately(interest?.avatarMs.get(avatar)) || around(at).some((id) => isLately(interest?.regionMs.get(id)));
  }

  const { onSend } = network;
  network.onSend = (transmission) => {
    onSend?.(transmission);
    const { from, to, bytes } = transmission;
    if (roleOf(to.address) !== "proxy" || roleOf(from.address) === "client") return;
    for (const message of messagesBetween(from.address, to.address, bytes)) {
      if (message.type !== "record" || !("avatar" in message)) continue;
      const sent = { from: from.address, proxy: indexOf(to.address), avatar: message.avatar, at: message.record };
      if (!isDue(sent)) doubtful.push(sent);
    }
  };

  return {
    check({ owned }) {
      const { nowMs } = network;
      const places = [...owned.values()].map((body) => {
        // In an outage its own proxy can have it far from where its server does, until the correction comes.
        const atHome = stage.proxies[body.home]?.core.avatars.get(body.id) ?? body;
        return { body, near: [body.region, ...around(body), regions.at(atHome.x, atHome.y)] };
      });
      for (const [proxy, { regionMs, avatarMs }] of interests.entries()) {
        for (const region of stage.proxies[proxy]?.core.regions.keys() ?? []) regionMs.set(region, nowMs);
        for (const { body, near } of places) {
          if (body.home === proxy || near.some((id) => isLately(regionMs.get(id)))) avatarMs.set(body.id, nowMs);
        }
      }
      for (const { from, proxy, avatar } of doubtful.filter((sent) => !isDue(sent))) {
        fail(`proxy ${proxy}, by ${hostName(from)},`, `was sent a record of avatar ${avatar}, in no region of its own`);
      }
      doubtful = [];
    },
  };
};
