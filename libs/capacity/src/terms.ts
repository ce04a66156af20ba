/** The terms of a process's CPU time. Each is a price for something that the process has or does in one second. */

export type Task = "fromClient" | "fromProxy" | "fromServer" | "poll" | "toClient" | "toProxy" | "toServer";

/** A task's count is of its messages. */
export interface Counts extends Readonly<Record<Exclude<Task, "poll">, number>> {
  readonly clients: number;
  /** Pairs of a client and an avatar in its view. At a server, of an avatar and another in view of it. */
  readonly sightings: number;
  readonly avatars: number;
  /** Those of its avatars whose players are attached to another process. */
  readonly remote: number;
}

interface Term {
  readonly title: string;
  /** Rokkatan's name for it (§5.1). */
  readonly symbol?: string;
  readonly per: string;
  /** The metered tasks whose time it explains. With none, it explains the rest of the process's CPU time. */
  readonly tasks: readonly Task[];
  count(counts: Counts): number;
}

const UPSTREAM = ["fromProxy", "fromServer"] as const;
const POLL = ["poll"] as const;
const REST = [] as const;

/** Terms with the same `tasks` share that time by least squares. */
export const TERMS = {
  clientAction: {
    title: "Client action",
    symbol: "t_ca",
    per: "packet",
    tasks: ["fromClient"],
    count: ({ fromClient }) => fromClient,
  },
  remoteUpdate: {
    title: "Remote update",
    symbol: "t_rsu",
    per: "remote avatar and second",
    tasks: UPSTREAM,
    count: ({ remote }) => remote,
  },
  remoteMessage: {
    title: "Remote update",
    symbol: "t_rsu",
    per: "message",
    tasks: UPSTREAM,
    count: ({ fromProxy, fromServer }) => fromProxy + fromServer,
  },
  entityUpdate: {
    title: "Entity update",
    symbol: "t_se",
    per: "avatar and second",
    tasks: POLL,
    count: ({ avatars }) => avatars,
  },
  clientFiltering: {
    title: "Client filtering",
    symbol: "t_fc",
    per: "client and second",
    tasks: POLL,
    count: ({ clients }) => clients,
  },
  sighting: {
    title: "Neighbours",
    symbol: "t_fc",
    per: "avatar in a view, and second",
    tasks: POLL,
    count: ({ sightings }) => sightings,
  },
  ticking: { title: "Ticking", per: "second", tasks: POLL, count: () => 1 },
  sendingToClient: {
    title: "Sending to a client",
    per: "packet",
    tasks: ["toClient"],
    count: ({ toClient }) => toClient,
  },
  sendingToProxy: {
    title: "Sending to a proxy",
    symbol: "t_sp",
    per: "message",
    tasks: ["toProxy"],
    count: ({ toProxy }) => toProxy,
  },
  sendingToServer: {
    title: "Sending to a server",
    per: "frame",
    tasks: ["toServer"],
    count: ({ toServer }) => toServer,
  },
  receiving: {
    title: "Transport: waking and receiving",
    per: "message in",
    tasks: REST,
    count: ({ fromClient, fromProxy, fromServer }) => fromClient + fromProxy + fromServer,
  },
  aftermath: {
    title: "Transport: acknowledgements and garbage",
    per: "message out",
    tasks: REST,
    count: ({ toClient, toProxy, toServer }) => toClient + toProxy + toServer,
  },
  idle: { title: "Idling", per: "second", tasks: REST, count: () => 1 },
} as const satisfies Record<string, Term>;

export type TermName = keyof typeof TERMS;
export const TERM_NAMES = Object.keys(TERMS) as TermName[];

/** In µs. */
export type Prices = Readonly<Record<TermName, number>>;

export const US_PER_S = 1e6;

export function coresOf(prices: Prices, counts: Counts, terms: readonly TermName[] = TERM_NAMES): number {
  return terms.reduce((sum, name) => sum + prices[name] * TERMS[name].count(counts), 0) / US_PER_S;
}
