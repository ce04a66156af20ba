import type { RTCSctpTransport } from "werift";

export interface Chunk {
  readonly type: number;
  readonly bytes: Buffer;
}

export interface DataChunk extends Chunk {
  readonly streamId: number;
  readonly userData: Buffer;
  readonly acked: boolean;
  readonly abandoned: boolean;
}

export interface ForwardTsnChunk extends Chunk {
  readonly streams: readonly (readonly [streamId: number, sequence: number])[];
}

interface Queue<T> extends Iterable<T> {
  readonly length: number;
  peek(): T | undefined;
  push(item: T): void;
  shift(): T | undefined;
}

/** The private members of werift 0.29.4's SCTP class on which the patches rely. Check each when the version changes. */
export interface Association {
  readonly transport: { onData: (packet: Buffer) => void; send(packet: Buffer): Promise<void> };
  readonly mtu: number;
  readonly localPort: number;
  readonly remotePort: number;
  readonly localVerificationTag: number;
  readonly remoteVerificationTag: number;
  readonly remotePartialReliability: boolean;
  readonly isStopped: boolean;
  handleData(packet: Buffer): Promise<void>;
  sendChunk(chunk: Chunk): Promise<void>;

  readonly inboundStreams: Record<number, { readonly reassembly: readonly DataChunk[] } | undefined>;
  readonly sackMisOrdered: ReadonlySet<number>;
  readonly sackDuplicates: readonly number[];
  lastReceivedTsn: number;
  readonly advertisedRwnd: number;
  sackNeeded: boolean;
  sackTimeout: NodeJS.Timeout | undefined;
  scheduleSack(): Promise<void>;
  receiveDataChunk(chunk: DataChunk): void;
  receiveForwardTsnChunk(chunk: ForwardTsnChunk): void;
  receive(streamId: number, protocol: number, message: Buffer): void;

  readonly outboundQueue: Queue<DataChunk>;
  readonly sentQueue: Queue<DataChunk>;
  readonly forwardTsnChunk: ForwardTsnChunk | undefined;
  readonly fastRecoveryExit: number | undefined;
  readonly renegingCandidateCount: number;
  readonly retransmitCount: number;
  localTsn: number;
  lastSackedTsn: number;
  advancedPeerAckTsn: number;
  peerAdvertisedRwnd: number;
  flightSize: number;
  forwardTsnPending: boolean;
  transmitRequested: boolean;
  /** The congestion window, in bytes. */
  cwnd: number;
  /** The retransmission timeout, in seconds. */
  rto: number;
  updateRto(seconds: number): void;
  readonly timer3Handle: NodeJS.Timeout | undefined;
  timer3Start(): void;
  timer3Cancel(): void;
  timer3Expired: () => void;
  send(
    streamId: number,
    protocol: number,
    message: Buffer,
    how: { ordered: boolean; maxRetransmits: number },
  ): Promise<unknown>;
  flightSizeDecrease(chunk: DataChunk): void;
  transmitOnce(): Promise<void>;
  markAbandoned(chunk: DataChunk): void;
  updateAdvancedPeerAckPoint(): void;
}

/** Chunk types, from RFC 9260 §3.2 and RFC 6525 §3.1. */
export const ChunkType = {
  data: 0,
  init: 1,
  initAck: 2,
  sack: 3,
  heartbeat: 4,
  heartbeatAck: 5,
  abort: 6,
  shutdown: 7,
  error: 9,
  reconfig: 130,
} as const;

/** Payload protocols, from RFC 8831 §8. An empty message travels as one byte that is not read. */
export const Protocol = { binary: 53, emptyBinary: 57 } as const;

export const PACKET_HEADER_BYTES = 12;
export const DATA_HEADER_BYTES = 16;

export function associationOf(transport: RTCSctpTransport): Association {
  return transport.sctp as unknown as Association;
}
