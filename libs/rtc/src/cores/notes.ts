/** What the main thread and a worker say to each other, besides datagrams. */
import type { RTCCertificate } from "werift";
import type { CloseReason } from "../channel.ts";
import type { RtcEndpointOptions } from "../endpoint.ts";
import type { Credentials } from "../shared-port.ts";
import type { Backlogs } from "./crossing.ts";

export interface WorkerSetup {
  readonly options: RtcEndpointOptions;
  /** The main thread's, since one answer speaks for both. */
  readonly certificate: Pick<RTCCertificate, "privateKey" | "certPem" | "signatureHash">;
  readonly backlogs: Backlogs;
}

export interface Order {
  readonly offerSdp: string;
  readonly credentials: Credentials;
  readonly race: Int32Array;
}

export type ToWorker =
  | { readonly kind: "answer"; readonly channel: number; readonly order: Order }
  | { readonly kind: "close"; readonly channel: number }
  | { readonly kind: "stop" };

export type FromWorker =
  | { readonly kind: "listening"; readonly port: number }
  | { readonly kind: "answered" | "opened"; readonly channel: number }
  | { readonly kind: "closed"; readonly channel: number; readonly reason: CloseReason };
