export type { ServerEvent } from "@nearfield/server-core";
export type { AdminControls, ExportRequest } from "./admin-api.ts";
export { BanList } from "./ban-list.ts";
export type { HostedMatch, MatchControls } from "./hosted-match.ts";
export { Keyring } from "./keyring.ts";
export { startWorldServer, type WorldServer, type WorldServerOptions } from "./world-server.ts";
