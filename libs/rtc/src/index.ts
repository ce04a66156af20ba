export { isInternal, isLoopback } from "./addresses.ts";
export type { CloseReason, RtcChannel } from "./channel.ts";
export { RtcPool, type RtcPoolOptions } from "./cores/pool.ts";
export { type RtcAnswer, RtcEndpoint, type RtcEndpointOptions, type RtcOffer } from "./endpoint.ts";
export { MAX_MESSAGE_BYTES, MAX_SDP_BYTES } from "./limits.ts";
export { coresIn, SdpError } from "./sdp.ts";
