export { startWorldServer, type WorldServer, type WorldServerOptions } from "./world-server.ts";
