import type { Scene } from "@nearfield/client-core";
import type { Point } from "@nearfield/world";
import type { Camera } from "../render/camera.ts";
import type { Match } from "./match.ts";
import type { TransportName } from "./net/transports.ts";

/** `window.nearfield`: what the page holds, for browser tests and researchers. It cannot play. */
export interface Probe {
  scene(): Scene | undefined;
  /** False while it has no proxy, or has not been welcomed there. */
  readonly playing: boolean;
  readonly transport: TransportName | undefined;
  /** The id of the connected proxy. */
  readonly proxy: number | undefined;
  readonly pingMs: number | undefined;
  readonly mode: string | undefined;
  /** From tiles to client pixels. */
  screenOf(x: number, y: number): Point | undefined;
}

declare global {
  interface Window {
    nearfield: Probe;
  }
}

export function exposeProbe(match: () => Match | undefined, camera: () => Camera | undefined): void {
  window.nearfield = Object.freeze({
    scene: () => structuredClone(match()?.core.scene(performance.now())),
    get playing() {
      return match()?.core.playing ?? false;
    },
    get transport() {
      return match()?.connection.transport;
    },
    get proxy() {
      return match()?.connection.proxy?.id;
    },
    get pingMs() {
      return match()?.core.pingMs;
    },
    get mode() {
      return match()?.core.mode;
    },
    screenOf: (x: number, y: number) => camera()?.screenOf(x, y),
  });
}
