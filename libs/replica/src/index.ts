export { createProxy, type Proxying, Replica, type ReplicaOptions } from "./replica.ts";
