import type { ClientEvent } from "@nearfield/client-core";
import type { Authority, Mode, MotionRecord } from "@nearfield/rules";
import type { ServerEvent } from "@nearfield/server-core";
import type { Delivery } from "./observer/wiretap.ts";
import type { NetworkChange } from "./scenario.ts";

export type Happening =
  /** A player's client sent a new intent. */
  | { readonly type: "turn"; readonly avatar: number; readonly proxy: number; readonly record: MotionRecord }
  /** A turn reached a player who could see the avatar. */
  | {
      readonly type: "seen";
      readonly avatar: number;
      readonly seq: number;
      readonly viewer: number;
      readonly delayMs: number;
    }
  | { readonly type: "client"; readonly avatar: number; readonly proxy: number; readonly event: ClientEvent }
  | { readonly type: "server"; readonly server: number; readonly event: ServerEvent }
  /** A client gained or lost the last word on its own movement. */
  | { readonly type: "authority"; readonly avatar: number; readonly holder: "client" | "server" }
  | { readonly type: "mode"; readonly mode: Mode; readonly authority: Authority }
  | { readonly type: "network"; readonly change: NetworkChange }
  /** Only in a workload that taps the wire. */
  | ({ readonly type: "delivery" } & Delivery)
  | { readonly type: "fault"; readonly what: string }
  | { readonly type: "phase"; readonly phase: "warmup" | "measured" | "quiet" }
  | { readonly type: "violation"; readonly invariant: string; readonly message: string };

/** One line of a trace. `atMs` is virtual time since the experiment began. */
export type TraceEvent = Happening & { readonly atMs: number };
