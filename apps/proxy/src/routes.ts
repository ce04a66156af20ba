import { type Address, indexOf, roleOf } from "@nearfield/protocol";
import { PERFECT, type Route } from "@nearfield/runtime";

/** The emulated network, by what is at the far end. The match room counts as a server. */
export interface Routes {
  readonly client: Route;
  readonly server: Route;
  /** By proxy id. */
  readonly peers: readonly Route[];
}

const UNHINDERED: Route = { outward: PERFECT, inward: PERFECT };

export function routeTo(far: Address, routes: Routes | undefined): Route {
  if (!routes) return UNHINDERED;
  const role = roleOf(far);
  if (role === "proxy") return routes.peers[indexOf(far)] ?? UNHINDERED;
  return role === "client" ? routes.client : routes.server;
}
