/** Draws the hosts and the packets between them. */
import { type Address, indexOf, roleOf } from "@nearfield/protocol";
import type { Point } from "@nearfield/world";
import { FONT, fill, line, oval, type Pen, slab } from "../art/brush.ts";
import { teamLook } from "../art/teams.ts";
import { ALARM_COLOUR, SITES } from "./looks.ts";
import type { NetworkSliders } from "./network-sliders.ts";
import { AFTERGLOW_MS, type Packet } from "./packet-log.ts";
import type { RouteView } from "./trial.ts";

/** The drawing's own units. */
export const ROUTES_SIZE = { width: 440, height: 132 } as const;

const SERVER: Point = { x: 220, y: 20 };
const PROXIES: readonly Point[] = [
  { x: 105, y: 96 },
  { x: 335, y: 96 },
];
const IDLE = "#3d4868";
const MUTED = "#b4bdd3";
/** Jitter is off, so a datagram that is later than this is lost. */
const OVERDUE_MS = 1;
/** The two directions of a link are drawn this far to either side of it. */
const LANE = 3;

function colourOf(site: number): string {
  return teamLook(SITES[site]?.team).colour;
}

function between(a: Point, b: Point, share: number): Point {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

function segment(a: Point, b: Point): string {
  return `M${a.x} ${a.y}L${b.x} ${b.y}`;
}

function write(pen: Pen, text: string, { x, y }: Point, colour: string, align: CanvasTextAlign = "center"): void {
  pen.textAlign = align;
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

function placeClients(clients: RouteView["clients"]): Point[] {
  const rows = [0, 0];
  return clients.map(({ site, spectator }) => {
    if (spectator) return { x: 62, y: 40 };
    const row = rows[site] as number;
    const count = clients.filter((other) => other.site === site && !other.spectator).length;
    rows[site] = row + 1;
    return { x: site === 0 ? 24 : ROUTES_SIZE.width - 24, y: 96 + (row - (count - 1) / 2) * (count > 2 ? 23 : 32) };
  });
}

function paintPacket(pen: Pen, packet: Packet, start: Point, end: Point, nowMs: number): void {
  const { sentMs, delayMs, deliveredMs, turnFrom, reliable } = packet;
  const length = Math.hypot(end.x - start.x, end.y - start.y);
  if (length === 0) return;
  const shift = ({ x, y }: Point): Point => ({
    x: x + ((start.y - end.y) / length) * LANE,
    y: y + ((end.x - start.x) / length) * LANE,
  });
  const [from, to] = [shift(start), shift(end)];
  const lateMs = nowMs - sentMs - delayMs;
  if (deliveredMs === undefined && lateMs > OVERDUE_MS) {
    // A stream keeps a lost packet and all behind it waiting, where a datagram is gone.
    pen.globalAlpha = reliable ? 1 : Math.max(0, 1 - lateMs / AFTERGLOW_MS);
    const { x, y } = between(from, to, 0.6);
    line(pen, `M${x - 3} ${y - 3}l6 6m0 -6l-6 6`, ALARM_COLOUR, 2);
    return;
  }
  const head = between(from, to, deliveredMs === undefined ? Math.min(1, (nowMs - sentMs) / (delayMs || 1)) : 1);
  if (turnFrom !== undefined) {
    pen.globalAlpha = 0.9 * Math.max(0, 1 - (nowMs - (deliveredMs ?? nowMs)) / AFTERGLOW_MS);
    line(pen, segment(from, head), colourOf(turnFrom), 3);
  }
  pen.globalAlpha = 1;
  if (deliveredMs !== undefined) return;
  fill(
    pen,
    oval(head.x, head.y, turnFrom === undefined ? 1.8 : 5),
    turnFrom === undefined ? MUTED : colourOf(turnFrom),
  );
}

export function paintRoutes(pen: Pen, { nowMs, packets, clients }: RouteView, sliders: NetworkSliders): void {
  const scale = pen.canvas.width / ROUTES_SIZE.width;
  const places = placeClients(clients);
  const placeOf = (address: Address): Point | undefined => {
    const role = roleOf(address);
    if (role === "client") return places[indexOf(address)];
    return role === "proxy" ? PROXIES[indexOf(address)] : SERVER;
  };
  const [left, right] = PROXIES as [Point, Point];
  pen.reset();
  pen.scale(scale, scale);
  pen.lineCap = "round";
  pen.textBaseline = "middle";

  const fastPath = packets.some(
    ({ from, to, turnFrom }) => turnFrom !== undefined && roleOf(from) === "proxy" && roleOf(to) === "proxy",
  );
  for (const proxy of PROXIES) line(pen, segment(proxy, SERVER), IDLE, 2);
  for (const [index, { site }] of clients.entries()) {
    line(pen, segment(places[index] as Point, PROXIES[site] as Point), IDLE, 2);
  }
  pen.setLineDash(fastPath ? [] : [2, 7]);
  line(pen, segment(left, right), IDLE, 2);
  pen.setLineDash([]);

  for (const packet of packets) {
    const [start, end] = [placeOf(packet.from), placeOf(packet.to)];
    if (start && end) paintPacket(pen, packet, start, end, nowMs);
  }
  pen.globalAlpha = 1;

  pen.font = `12px ${FONT}`;
  write(pen, `${sliders.serverMs} ms`, { x: 152, y: 46 }, MUTED, "right");
  write(pen, `${sliders.serverMs} ms`, { x: 288, y: 46 }, MUTED, "left");
  write(pen, `fast path, ${fastPath ? `${sliders.peerMs} ms` : "idle"}`, { x: 220, y: 116 }, MUTED);
  for (const [index, { site, spectator }] of clients.entries()) {
    const { x, y } = places[index] as Point;
    if (!spectator) fill(pen, oval(x, y, 8), colourOf(site));
    else {
      fill(pen, `M${x - 12} ${y}q12 -15 24 0q-12 15 -24 0`, "#f4f6fb");
      fill(pen, oval(x, y, 4), "#141b2d");
      write(pen, "spectator", { x, y: y - 17 }, MUTED);
    }
  }
  pen.font = `bold 13px ${FONT}`;
  const boxes = [
    { at: SERVER, name: "Server" },
    ...SITES.map(({ name }, site) => ({ at: PROXIES[site] as Point, name: `Proxy ${name}` })),
  ];
  for (const { at, name } of boxes) {
    fill(pen, slab(at.x - 34, at.y - 13, 68, 26, 7), "#46547f");
    write(pen, name, at, "#fff");
  }
}
