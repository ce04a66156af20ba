/** The largest message in either direction. */
export const MAX_MESSAGE_BYTES = 1200;

/** A browser's offer for one data channel takes about 500 bytes, and each candidate about 150 more. */
export const MAX_SDP_BYTES = 8192;

/** Above an Ethernet frame, so no real peer reaches it. */
export const MAX_DATAGRAM_BYTES = 2048;

/** A peer has one address for each of its interfaces, and gains one whenever its NAT remaps it. */
export const MAX_ADDRESSES_PER_CHANNEL = 16;

/** Chunks that wait for space in the congestion window: at most 300 kB. */
export const MAX_QUEUED_CHUNKS = 256;

/** Chunks that were sent and are not yet acknowledged or abandoned. */
export const MAX_UNACKNOWLEDGED_CHUNKS = 2048;

/** Fragments that wait for the rest of their message: at most 600 kB. */
export const MAX_HELD_FRAGMENTS = 512;

/** Chunks received beyond a hole that their sender has neither filled nor skipped. */
export const MAX_CHUNKS_PAST_HOLE = 4096;

/** Datagrams on their way between the main thread and one worker, in each direction. */
export const MAX_CROSSING_BYTES = 1 << 20;
