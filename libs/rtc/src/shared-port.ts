import { randomBytes } from "node:crypto";
import { createSocket, type RemoteInfo, type Socket } from "node:dgram";
import { lookup } from "node:dns";
import { once } from "node:events";
import { isIP, isIPv4, isIPv6 } from "node:net";
import { classes, isStunMessage, parseMessage } from "werift";
import type { Address } from "./addresses.ts";
import { MAX_ADDRESSES_PER_CHANNEL, MAX_DATAGRAM_BYTES } from "./limits.ts";

export interface Credentials {
  readonly username: string;
  readonly password: string;
}

/** One channel's share of the port. */
export interface Route extends Credentials {
  /** The remote addresses that it holds, as `keyOf` spells them. It hears from no others. */
  readonly held: Set<string>;
  /** Those that an answer named. It may send checks there. */
  readonly probed: Set<string>;
  /** Has the first look at whatever comes from those addresses, unchecked, and says whether it dealt with it. */
  intercept: (datagram: Buffer, from: Address) => boolean;
  onDatagram: (datagram: Buffer, from: Address) => void;
  /** Called whenever werift sends. */
  onSend: () => void;
}

const IPV4_MAPPED_PREFIX = "::ffff:";

/** Space for a burst from every client while the event loop is busy. The kernel may grant less. */
const SOCKET_BUFFER_BYTES = 4 << 20;

/**
 * One UDP socket for every channel. A STUN request finds its route by username and, if it is signed with that route's
 * password, gives the route its source address. Everything else finds its route by that address.
 *
 * werift answers unsigned requests, so this is the only place where they are checked. An address stays with its first
 * route until that closes: otherwise any player able to forge a source address could cut the link to a peer proxy.
 * An answer can name anybody's address, so an offerer's route gets one only by a response signed with that answer's
 * password.
 */
export class SharedPort {
  readonly host: string;
  readonly port: number;
  readonly #socket: Socket;
  readonly #byUsername = new Map<string, Route>();
  readonly #byAddress = new Map<string, Route>();
  /** By address: the routes that probe it, each with its answer's password. */
  readonly #probes = new Map<string, Map<Route, Buffer>>();

  static async bind(host: string, port: number): Promise<SharedPort> {
    if (!Number.isInteger(port) || port < 0 || port > 65_535) throw new RangeError(`${port} is not a UDP port`);
    const literal = isIP(host) !== 0;
    const family = isIPv6(host) ? 6 : 4;
    const socket = createSocket({
      type: `udp${family}`,
      // Only the socket's own host can be a name. Node's look-up of a literal would cost every send a tick.
      lookup: (name, options, found) =>
        name === host && !literal ? lookup(name, options, found) : found(null, name, family),
    });
    try {
      const listening = once(socket, "listening");
      socket.bind(port, host);
      await listening;
    } catch (cause) {
      socket.close();
      const { code } = cause as NodeJS.ErrnoException;
      const problem = code === "EADDRINUSE" ? "is already in use" : `cannot be opened (${code})`;
      throw Object.assign(new Error(`UDP port ${port} on ${host} ${problem}`, { cause }), { code });
    }
    return new SharedPort(socket);
  }

  /** Binds a port for what `make` builds on it, and closes it again if that throws. */
  static async serve<T>(host: string, number: number, make: (port: SharedPort) => T): Promise<T> {
    const port = await SharedPort.bind(host, number);
    try {
      return make(port);
    } catch (error) {
      await port.close();
      throw error;
    }
  }

  private constructor(socket: Socket) {
    this.#socket = socket;
    ({ address: this.host, port: this.port } = socket.address());
    socket.on("message", (datagram, source) => this.#receive(datagram, source));
    // An error on a bound UDP socket concerns one datagram, and is the same as losing it.
    socket.on("error", () => {});
    try {
      socket.setRecvBufferSize(SOCKET_BUFFER_BYTES);
    } catch {
      // Some systems refuse where Linux clamps. Their default only loses more in a burst.
    }
  }

  addRoute(credentials: Credentials = newCredentials()): Route {
    const route: Route = {
      ...credentials,
      held: new Set(),
      probed: new Set(),
      intercept: () => false,
      onDatagram: () => {},
      onSend: () => {},
    };
    this.#byUsername.set(route.username, route);
    return route;
  }

  /** Frees the route's addresses for others at once. It can still send its goodbye to them until `held` is cleared. */
  removeRoute(route: Route): void {
    this.#byUsername.delete(route.username);
    for (const key of route.held) this.#byAddress.delete(key);
    for (const key of route.probed) {
      const probes = this.#probes.get(key);
      if (probes?.delete(route) && probes.size === 0) this.#probes.delete(key);
    }
    route.probed.clear();
  }

  /** Lets `route` send checks to `address`, unless another holds it. It keeps no other route from there. */
  probe(route: Route, address: Address, password: string): boolean {
    const key = keyOf(address);
    if (this.#byAddress.has(key) || !this.#byUsername.has(route.username)) return false;
    route.probed.add(key);
    this.#probes.set(key, (this.#probes.get(key) ?? new Map()).set(route, Buffer.from(password)));
    return true;
  }

  /** Gives `address` to `route`, unless another holds it, or this one is removed or holds too many. */
  #claim(route: Route, address: Address): boolean {
    const key = keyOf(address);
    const holder = this.#byAddress.get(key);
    if (holder) return holder === route;
    if (!this.#byUsername.has(route.username) || route.held.size >= MAX_ADDRESSES_PER_CHANNEL) return false;
    route.held.add(key);
    this.#byAddress.set(key, route);
    return true;
  }

  send(route: Route, datagram: Buffer, to: Address): void {
    const key = keyOf(to);
    if (!route.held.has(key) && !route.probed.has(key)) return;
    route.onSend();
    this.sendTo(datagram, ...to);
  }

  /** For an address that the caller's route holds. */
  sendTo(datagram: Buffer, host: string, port: number): void {
    this.#socket.send(datagram, port, this.host === "::" && isIPv4(host) ? IPV4_MAPPED_PREFIX + host : host);
  }

  async close(): Promise<void> {
    await once(this.#socket.close(), "close");
  }

  #receive(datagram: Buffer, { address, port }: RemoteInfo): void {
    if (datagram.length > MAX_DATAGRAM_BYTES || port === 0) return;
    const from: Address = [
      address.startsWith(IPV4_MAPPED_PREFIX) ? address.slice(IPV4_MAPPED_PREFIX.length) : address,
      port,
    ];
    const holder = this.#byAddress.get(keyOf(from));
    if (holder?.intercept(datagram, from)) return;
    const route = isStunMessage(datagram) ? this.#routeOfStun(datagram, from) : holder;
    route?.onDatagram(datagram, from);
  }

  #routeOfStun(datagram: Buffer, from: Address): Route | undefined {
    try {
      const message = parseMessage(datagram);
      if (!message) return undefined;
      // A response has no username. werift checks it against the request that it answers.
      if (message.messageClass !== classes.REQUEST) {
        return this.#byAddress.get(keyOf(from)) ?? this.#routeOfProbe(datagram, from);
      }
      const [username = ""] = String(message.getAttributeValue("USERNAME")).split(":");
      const route = this.#byUsername.get(username);
      const signed = route && isSigned(datagram, Buffer.from(route.password));
      return signed && this.#claim(route, from) ? route : undefined;
    } catch {
      return undefined;
    }
  }

  #routeOfProbe(response: Buffer, from: Address): Route | undefined {
    for (const [route, password] of this.#probes.get(keyOf(from)) ?? []) {
      if (isSigned(response, password) && this.#claim(route, from)) return route;
    }
    return undefined;
  }
}

function isSigned(datagram: Buffer, password: Buffer): boolean {
  return parseMessage(datagram, password)?.attributesKeys.includes("MESSAGE-INTEGRITY") ?? false;
}

/** A username of 96 bits, where werift's 16 collide among a few hundred clients. Base64 is exactly ICE's alphabet. */
export function newCredentials(label = ""): Credentials {
  return { username: label + randomBytes(12).toString("base64"), password: randomBytes(18).toString("base64") };
}

function keyOf([host, port]: Address): string {
  return `${host} ${port}`;
}
