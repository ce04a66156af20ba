import { classes, Message, methods, parseMessage } from "werift";
import type { Address } from "../addresses.ts";

/**
 * Answers a consent check (RFC 7675) from the selected address, where it can change nothing in the ICE agent. A browser
 * checks every 2.5 s, and the agent spends as much on one check as on ten messages. Nothing for a request that is not
 * correctly signed, or that wants an answer signed with SHA-256.
 */
export function answerConsent(datagram: Buffer, from: Address, password: string): Buffer | undefined {
  const key = Buffer.from(password);
  try {
    const request = parseMessage(datagram, key);
    if (request?.messageMethod !== methods.BINDING || request.messageClass !== classes.REQUEST) return undefined;
    if (request.attributesKeys.includes("MESSAGE-INTEGRITY-SHA256")) return undefined;
    return new Message(methods.BINDING, classes.RESPONSE, request.transactionId)
      .setAttribute("XOR-MAPPED-ADDRESS", [...from])
      .addMessageIntegrity(key)
      .addFingerprint().bytes;
  } catch {
    return undefined;
  }
}
