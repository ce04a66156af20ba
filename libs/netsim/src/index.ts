export type { Agenda } from "./agenda.ts";
export { Disk } from "./disk.ts";
export type { Host, HostOptions } from "./host.ts";
export { Network } from "./network.ts";
export type { Transmission } from "./pipe.ts";
export { type Conditions, repeatAfterMs, Wire, wireBytesOf } from "./wire.ts";
