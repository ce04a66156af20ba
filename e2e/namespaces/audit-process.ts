/** The bots, as a process that can run in a namespace. */
import { FailoverAudit } from "../../apps/bench/src/failover/failover-audit.ts";
import { serve } from "../../apps/bench/src/rig/rig.ts";

const auditBots = new FailoverAudit();
const calls = ["join", "proxies", "gather", "killProxy", "killServer", "audit"] as const;
serve(Object.fromEntries(calls.map((name) => [name, auditBots[name].bind(auditBots)])));
