/** `nearfield/client`: a Node program as a player in a running world. */
export {
  type JoinOptions,
  joinWorld,
  type ProxyChoice,
  type SessionEnding,
  startingAt,
  type WorldRoute,
  type WorldSession,
} from "@nearfield/client";
export { ClientCore, type ClientEvent, type JoinRequest, type Scene } from "@nearfield/client-core";
export { fetchListing, type WorldListing } from "@nearfield/control";
export { createGame, installGame } from "@nearfield/games";
export { createLog } from "@nearfield/runtime";
