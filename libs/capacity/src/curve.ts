/** What one direction of one link carries, as a function of what the link has to tell of. */
import { KEEPALIVE_MS, PACKET_LIMIT_BYTES } from "@nearfield/protocol";
import { z } from "zod";
import { meanOf, tableOf } from "./arithmetic.ts";

const amount = z.number().min(0).max(1e12);
/** Per second. `headerBytes` include the transport's own acknowledgements. */
const Point = z.object({ load: amount, messages: amount.positive(), payloadBytes: amount, headerBytes: amount });
export type CurvePoint = z.infer<typeof Point>;
export type Flow = Omit<CurvePoint, "load">;

const FIELDS = ["messages", "payloadBytes", "headerBytes"] as const;
/** Measurements whose loads are closer than this ratio are pooled, since the slope between them would be noise. */
const LEAST_STEP = 1.5;
/** What a packet holds beside its messages, on a clean link. */
const LINK_HEADER_BYTES = 7;

export const Curve = z
  .array(Point)
  .min(2)
  .max(100)
  .refine((points) => points.every(({ load }, index) => load > (points[index - 1]?.load ?? -1)), "loads must rise");
export type Curve = z.infer<typeof Curve>;

export function meanPoint(points: readonly CurvePoint[]): CurvePoint {
  return tableOf(["load", ...FIELDS], (field) => meanOf(points, (point) => point[field]));
}

export function curveThrough(points: readonly CurvePoint[]): Curve {
  const pools: CurvePoint[][] = [];
  for (const point of points.toSorted((a, b) => b.load - a.load)) {
    const pool = pools[0];
    if (pool && point.load * LEAST_STEP >= meanOf(pool, ({ load }) => load)) pool.push(point);
    else pools.unshift([point]);
  }
  return pools.map(meanPoint);
}

/** With nothing to tell of, a link sends only keepalives. */
export function fromIdle(curve: Curve): Curve {
  const first = curve[0] as CurvePoint;
  const messages = 1000 / KEEPALIVE_MS;
  return [
    { load: 0, messages, payloadBytes: 0, headerBytes: (messages * first.headerBytes) / first.messages },
    ...curve,
  ];
}

/** A link that waits a gap after each packet sends one every `gap + c / load` seconds. Two points give both terms. */
function messagesBeyond(near: CurvePoint, last: CurvePoint, load: number): number {
  if (last.messages <= near.messages) return last.messages;
  const gapS = Math.max(0, (last.load / last.messages - near.load / near.messages) / (last.load - near.load));
  return 1 / (gapS + ((1 / last.messages - gapS) * last.load) / load);
}

/** Straight between measurements. Past the last, the payload goes on growing and the packets saturate. */
export function flowAt(curve: Curve, load: number): Flow {
  const next = curve.findIndex((point) => point.load >= load);
  const index = next < 0 ? curve.length - 1 : Math.max(1, next);
  const [from, to] = [curve[index - 1], curve[index]] as [CurvePoint, CurvePoint];
  const along = (load - from.load) / (to.load - from.load);
  const flow = tableOf(FIELDS, (field) => Math.max(0, from[field] + along * (to[field] - from[field])));
  if (next >= 0) return flow;
  const payloadBytes = Math.max(to.payloadBytes, flow.payloadBytes);
  const messages = Math.max(messagesBeyond(from, to, load), payloadBytes / PACKET_LIMIT_BYTES);
  return { messages, payloadBytes, headerBytes: (messages * to.headerBytes) / to.messages };
}

/** How many times as much a player says as one who is alone. In a crowd, it steers round the others. */
export function activityAt(fromClient: Curve, inView: number): number {
  const news = ({ messages, payloadBytes }: Flow): number => Math.max(1, payloadBytes - LINK_HEADER_BYTES * messages);
  return Math.max(1, news(flowAt(fromClient, inView)) / news(fromClient[0] as CurvePoint));
}
