/** A worker thread's program: one more endpoint, whose channels belong to the main thread. */
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { RTCCertificate, RTCDtlsTransport } from "werift";
import type { CloseReason, RtcChannel } from "../channel.ts";
import { RtcEndpoint } from "../endpoint.ts";
import { Crossing } from "./crossing.ts";
import type { FromWorker, Order, ToWorker, WorkerSetup } from "./notes.ts";
import { workerGate } from "./race.ts";

const { options, certificate, backlogs } = workerData as WorkerSetup;
const { privateKey, certPem, signatureHash } = certificate;
RTCDtlsTransport.localCertificate = new RTCCertificate(privateKey, certPem, signatureHash);

const endpoint = await RtcEndpoint.listen(options);
/** Undefined while its answer is being made. */
const channels = new Map<number, RtcChannel | undefined>();
const crossing = new Crossing<FromWorker, ToWorker>(parentPort as MessagePort, backlogs, {
  datagram: (id, bytes) => channels.get(id)?.send(bytes),
  note(note) {
    if (note.kind === "stop") void endpoint.close().then(() => process.exit());
    else if (note.kind === "answer") answer(note.channel, note.order).catch(() => forget(note.channel, "failed"));
    else {
      channels.get(note.channel)?.close();
      channels.delete(note.channel);
    }
  },
});
crossing.tell({ kind: "listening", port: endpoint.port });

function forget(id: number, reason: CloseReason): void {
  channels.delete(id);
  crossing.tell({ kind: "closed", channel: id, reason });
}

async function answer(id: number, { offerSdp, credentials, race }: Order): Promise<void> {
  channels.set(id, undefined);
  const { channel } = await endpoint.answer(offerSdp, { credentials, gate: workerGate(race) });
  if (!channels.has(id)) return channel.close();
  channels.set(id, channel);
  channel.onOpen = () => crossing.tell({ kind: "opened", channel: id });
  channel.onMessage = (bytes) => crossing.send(id, bytes);
  channel.onClose = (reason) => forget(id, reason);
  crossing.tell({ kind: "answered", channel: id });
}
