/** What a proxy says of its own work. The world shows it to the admin, and passes only `overloaded` on to players. */

import { Load, Work } from "@nearfield/runtime";
import { z } from "zod";
import { MAX_PROXIES } from "./rooms.ts";

export const CENSUS_MS = 1000;
/** Keeps a census well inside one message. */
export const MAX_CENSUS_REGIONS = 2000;

const count = z.int().min(0);
const amount = z.number().min(0).max(1e9);

export const ProxyCensus = z.object({
  load: Load,
  work: Work,
  connections: z.object({ webrtc: count, websocket: count, relayed: count }),
  maxPlayers: count,
  /** It is out of CPU, and refuses newcomers. */
  overloaded: z.boolean(),
  regions: count,
  avatars: count,
  /** Pairs of one of its clients and another's avatar in that client's view. */
  sightings: count,
  /** Records of its own players by each path, since it joined this run of the world. */
  fastRecords: count,
  slowRecords: count,
  clientRoundTripMs: amount,
  matchRoundTripMs: amount,
  peers: z
    .array(
      z.object({
        proxy: count.lt(MAX_PROXIES),
        live: z.boolean(),
        roundTripMs: amount,
        multicast: z.boolean().optional(),
      }),
    )
    .max(MAX_PROXIES)
    .readonly(),
  /** From a replica: how many avatars it owns in each region that has any. */
  owned: z
    .array(z.tuple([count, count]))
    .max(MAX_CENSUS_REGIONS)
    .optional(),
});
export type ProxyCensus = z.infer<typeof ProxyCensus>;

/** A census that is out of bounds is dropped alone: a wrong figure is no reason to cut off a proxy's players. */
export const CensusNotice = z.object({ kind: z.literal("census"), census: ProxyCensus.optional().catch(undefined) });
export type CensusNotice = z.infer<typeof CensusNotice>;
