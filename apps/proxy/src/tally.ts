/** Totals since the process began. Plain numbers, since some are raised for every datagram. */
export class Tally {
  readonly admissions = { webrtc: 0, websocket: 0, relayed: 0 };
  readonly refusals = {
    full: 0,
    draining: 0,
    overloaded: 0,
    world_overloaded: 0,
    join_queue: 0,
    handshakes: 0,
    bad_offer: 0,
    bad_ticket: 0,
    not_allowed: 0,
    address_connections: 0,
    address_handshakes: 0,
    address_rate: 0,
  };
  readonly datagrams = { in: 0, out: 0 };
  readonly bytes = { in: 0, out: 0 };
  failedHandshakes = 0;
  matchRoomJoins = 0;
}

export type Transport = keyof Tally["admissions"];
export type Refusal = keyof Tally["refusals"];
