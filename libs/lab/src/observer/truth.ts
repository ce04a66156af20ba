import type { ServerCore } from "@nearfield/server-core";
import type { Stage } from "../stage.ts";

export type OwnedAvatar = ServerCore["avatars"] extends ReadonlySet<infer Body> ? Body : never;

/** Each avatar as its owner holds it. One that is between two servers, or whose server is down, is absent. */
export function ownedAvatars(stage: Stage): Map<number, OwnedAvatar> {
  const avatars = new Map<number, OwnedAvatar>();
  for (const { core, down } of stage.servers) if (!down) for (const body of core.avatars) avatars.set(body.id, body);
  return avatars;
}
