/** The contract between a core and whatever carries its bytes: real sockets in the apps, `netsim` in the lab. */

const ROLES = ["client", "proxy", "server", "match"] as const;
export type Role = (typeof ROLES)[number];

/** A role and an index in one number. A client's index only has to be unique at its proxy. */
export type Address = number;

export function addressOf(role: Role, index: number): Address {
  return index * ROLES.length + ROLES.indexOf(role);
}

export function roleOf(address: Address): Role {
  return ROLES[address % ROLES.length] as Role;
}

export function indexOf(address: Address): number {
  return Math.floor(address / ROLES.length);
}

export const MATCH: Address = addressOf("match", 0);
/** A replica's server calls all the other replicas by this name. */
export const EVERYONE: Address = addressOf("server", 127);
/** The IP multicast group of the replicas that share a network. It carries datagrams, each to all. */
export const GROUP: Address = addressOf("proxy", 127);

export type Output =
  | { readonly kind: "send"; readonly to: Address; readonly bytes: Uint8Array }
  /** Connect, and keep reconnecting until the core asks to close. Only a proxy asks. */
  | { readonly kind: "open"; readonly to: Address }
  /** Close after what was already sent. The core has forgotten the connection and expects no `disconnect`. */
  | { readonly kind: "close"; readonly to: Address; readonly reason: string }
  /** Store all of these or none, and then call `stored`. Only a room that was given `Saved` asks, one batch at a time. */
  | { readonly kind: "store"; readonly changes: Changes };

/** An entry without a value is deleted. */
export type Changes = ReadonlyMap<string, Uint8Array | undefined>;

/** All that a room has stored. A new room has no entries. */
export interface Saved {
  readonly entries: ReadonlyMap<string, Uint8Array>;
  /** Since the last batch that was stored was made, however long that one had to wait. */
  readonly ageMs: number;
}

/**
 * A state machine with no socket and no clock. `nowMs` is any monotonic local time.
 *
 * Client-proxy and proxy-proxy connections carry datagrams, which may be lost, repeated or reordered. All others are
 * reliable and ordered. Each `send` is one message, and reaches `receive` whole.
 */
export interface Core {
  connect(peer: Address, nowMs: number): void;
  disconnect(peer: Address, nowMs: number): void;
  /** Never throws on a peer's bytes: a bad message yields a `close`. Keeps no reference to `bytes`. */
  receive(from: Address, bytes: Uint8Array, nowMs: number): void;
  /** Does what is due. Call it after any other call (once for a batch is enough) and at `wakeAtMs`. */
  poll(nowMs: number): Output[];
  /** When `poll` is next due if nothing arrives. Valid after `poll`. */
  readonly wakeAtMs: number;
}

/** A room, whose successor can carry on from what it has stored. */
export interface DurableCore extends Core {
  stored(): void;
}
