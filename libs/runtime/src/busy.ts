/**
 * How a newcomer is refused for lack of CPU: `reason` is the body of a 503 to an offer. A page cannot read why an
 * upgrade failed, so a WebSocket is opened and closed with `closeCode`, "try again later" in IANA's registry.
 */
export const BUSY = { reason: "busy", closeCode: 1013 } as const;
