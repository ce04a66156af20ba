import type { ProxyOffence } from "@nearfield/rules";

/** What a server decided, for counters and for an observer. Nothing in the core depends on anyone listening. */
export type ServerEvent =
  | { readonly type: "handoff"; readonly avatar: number; readonly to: number; readonly fast: boolean }
  | { readonly type: "correction"; readonly avatar: number; readonly tick: number }
  /** A proxy sent a position that does not follow from the records before it. */
  | { readonly type: "unsound"; readonly avatar: number; readonly proxy: number }
  /** A proxy has contradicted itself. */
  | { readonly type: "evidence"; readonly proxy: number; readonly offence: ProxyOffence }
  | { readonly type: "attack"; readonly avatar: number; readonly id: number; readonly tick: number }
  | {
      readonly type: "hit";
      readonly attacker: number;
      readonly id: number;
      readonly victim: number;
      readonly tick: number;
      /** When the attack met its victim. The damage is applied at `tick`. */
      readonly metTick: number;
      readonly fatal: boolean;
    }
  | { readonly type: "spawn"; readonly avatar: number; readonly tick: number }
  | { readonly type: "act"; readonly avatar: number; readonly ability: string }
  | {
      readonly type: "take";
      readonly avatar: number;
      readonly item: number;
      readonly generation: number;
      readonly tick: number;
      /** A replica took it without asking the item's owner. */
      readonly atOnce?: boolean;
    };
