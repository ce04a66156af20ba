import { createSocket, type Socket } from "node:dgram";
import { once } from "node:events";
import type { GroupSecret } from "@nearfield/control";
import { type Connection, DATAGRAM_BACKLOG_BYTES, systemFault } from "@nearfield/runtime";
import { GroupSeal } from "./group-seal.ts";

export interface MulticastOptions {
  /** An IPv4 group. */
  readonly address: string;
  readonly port: number;
  /** The IPv4 address of the interface to use. Without one, the routing table decides. */
  readonly from?: string | undefined;
  readonly ttl: number;
}

/** The proxy's socket in an IP multicast group (Rokkatan §4). It sends nothing until a world has given it a key. */
export class Multicast {
  /** Totals since the process began, without the proxy's own datagrams that come back to it. */
  readonly datagrams = { in: 0, out: 0 };
  readonly bytes = { in: 0, out: 0 };
  readonly drops = { malformed: 0, other_key: 0, replayed: 0, forged: 0, unsent: 0 };
  readonly #socket: Socket;
  readonly #options: MulticastOptions;
  #present: { readonly seal: GroupSeal; readonly connection: Connection } | undefined;

  static async join(options: MulticastOptions): Promise<Multicast> {
    const { address, port, from, ttl } = options;
    // Several proxies on one machine share the port, and hear each other by the default loopback.
    const socket = createSocket({ type: "udp4", reuseAddr: true });
    try {
      // Bound to the group, it hears nothing that is sent to the machine itself. Only Linux can send from such a socket.
      await once(socket.bind(port, process.platform === "linux" ? address : "0.0.0.0"), "listening");
      socket.addMembership(address, from);
      if (from) socket.setMulticastInterface(from);
      socket.setMulticastTTL(ttl);
    } catch (error) {
      socket.close();
      const { code } = error as NodeJS.ErrnoException;
      const advice = code === "ENODEV" ? "; set multicastInterface to an address of this machine" : "";
      throw systemFault(error as Error, `multicast: cannot join the group (${code})${advice}`);
    }
    return new Multicast(socket, options);
  }

  private constructor(socket: Socket, options: MulticastOptions) {
    this.#socket = socket;
    this.#options = options;
    socket.on("message", (datagram) => this.#hear(datagram));
    socket.on("error", () => this.drops.unsent++);
  }

  /** It takes the place of the last one. */
  connect(proxy: number, pass: GroupSecret): Connection {
    const seal = new GroupSeal(proxy, pass);
    const connection: Connection = {
      send: (bytes) => this.#send(seal.seal(bytes)),
      close: () => {
        if (this.#present?.seal === seal) this.#present = undefined;
      },
    };
    this.#present = { seal, connection };
    return connection;
  }

  close(): void {
    this.#socket.close();
  }

  /** A peer that misses datagrams asks for unicast, so a failure needs only to be counted. */
  #send(datagram: Buffer): void {
    if (this.#socket.getSendQueueSize() > DATAGRAM_BACKLOG_BYTES) this.drops.unsent++;
    else {
      this.#socket.send(datagram, this.#options.port, this.#options.address, (error) => {
        if (error) this.drops.unsent++;
        else this.#count("out", datagram);
      });
    }
  }

  #hear(datagram: Buffer): void {
    const opened = this.#present?.seal.open(datagram) ?? "other_key";
    if (typeof opened !== "string") {
      this.#count("in", datagram);
      this.#present?.connection.onMessage?.(opened);
    } else if (opened !== "own") this.drops[opened]++;
  }

  #count(direction: "in" | "out", datagram: Buffer): void {
    this.datagrams[direction]++;
    this.bytes[direction] += datagram.length;
  }
}
