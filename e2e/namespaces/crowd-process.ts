/** The bots, as a process that can run in a namespace. */
import { Witnesses } from "../../apps/bench/src/failover/witnesses.ts";
import { serve } from "../../apps/bench/src/rig/rig.ts";

const witnesses = new Witnesses();
const calls = ["join", "proxies", "gather", "killProxy", "killServer", "audit"] as const;
serve(Object.fromEntries(calls.map((name) => [name, witnesses[name].bind(witnesses)])));
