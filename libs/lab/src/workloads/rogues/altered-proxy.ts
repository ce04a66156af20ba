import type { FromServer, ProxyToProxy, ProxyToServer } from "@nearfield/protocol";
import type { ProxyContext } from "@nearfield/proxy-core";

/** Each hook gives the messages that go out in place of the honest one. */
export interface Trick {
  toPeers?(message: ProxyToProxy): ProxyToProxy[];
  toServer?(message: ProxyToServer): ProxyToServer[];
  handleSharedLease?(server: number, lease: Extract<FromServer, { type: "sharedLease" }>): void;
  /** Called twice a second. */
  act?(): void;
}

/** Has a production proxy play `trick` while `isOn`. It still lists as delivered whom the honest message would reach. */
export function alter({ peers, uplinks, contests }: ProxyContext, trick: Trick, isOn: () => boolean): void {
  const multicast = peers.multicast.bind(peers);
  peers.multicast = (audience, message) => {
    if (!isOn() || !trick.toPeers) return multicast(audience, message);
    for (const lie of trick.toPeers(message)) multicast(audience, lie);
    return [...new Set([...multicast([], message), ...audience])];
  };
  const lies = (message: ProxyToServer): ProxyToServer[] =>
    (isOn() ? trick.toServer?.(message) : undefined) ?? [message];
  const send = uplinks.send.bind(uplinks);
  uplinks.send = (server, message, urgent, nowMs) => {
    for (const lie of lies(message)) send(server, lie, urgent, nowMs);
  };
  uplinks.sendByCheckpoint = (server, message, nowMs) => uplinks.send(server, message, false, nowMs);
  const handleLease = contests.handleLease.bind(contests);
  contests.handleLease = (server, lease) => {
    handleLease(server, lease);
    if (isOn()) trick.handleSharedLease?.(server, lease);
  };
}
