/** What a calibration finds, as it is saved. */
import { TOPOLOGIES } from "@nearfield/rules";
import { z } from "zod";
import { Curve } from "./curve.ts";
import { TERM_NAMES } from "./terms.ts";

const Prices = z.record(z.enum(TERM_NAMES), z.number().min(0).max(1e9));

export const Model = z.object({
  topology: z.enum(TOPOLOGIES),
  machine: z.string().max(500),
  /** Why the machine may have distorted it. */
  doubts: z.array(z.string().max(200)).max(20),
  prices: z.object({ proxy: Prices, server: Prices }),
  /**
   * The load of a client's link is the avatars in its view; of a link between proxies, the sender's players that the
   * receiver holds; and of a link to a server, the proxy's players that this server owns. Players count by their
   * `activityAt` in what a proxy passes on.
   */
  links: z.object({ toClient: Curve, fromClient: Curve, toProxy: Curve, toServer: Curve, fromServer: Curve }),
});
export type Model = z.infer<typeof Model>;

export const Calibration = z.object({ format: z.literal(1), models: z.array(Model).max(TOPOLOGIES.length) });
export type Calibration = z.infer<typeof Calibration>;
