import { encode, proxyToClient } from "@nearfield/protocol";
import type { ItemSpot, ItemState } from "@nearfield/rules";
import { gapFor } from "./pacing.ts";
import { StateKey, type Viewer } from "./viewer.ts";

export class HeldItem {
  readonly id: number;
  readonly spot: ItemSpot;
  readonly viewers = new Set<Viewer>();
  bytes: Uint8Array = new Uint8Array();
  state: ItemState | undefined;
  stamp = 0;

  constructor(id: number, spot: ItemSpot) {
    this.id = id;
    this.spot = spot;
  }

  setState(state: ItemState): void {
    this.state = state;
    this.bytes = encode(proxyToClient, { type: "item", item: this.id, state });
    for (const viewer of this.viewers)
      viewer.sendState(StateKey.item(this.id), this.bytes, gapFor(viewer, this.spot), this.spot);
  }
}
