import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { createInterface } from "node:readline";
import type { Sample } from "./flatness.ts";

const ANSWER_MS = 30_000;

async function nextOf(lines: AsyncIterator<string>): Promise<string | undefined> {
  return (await lines.next().catch(() => undefined))?.value;
}

/** The soak's end of `probe.ts`. */
export class Probes {
  readonly #server = createServer((socket) => void this.#greet(socket));
  /** By the name of the process. */
  readonly #probes = new Map<string, { readonly socket: Socket; readonly lines: AsyncIterator<string> }>();

  static async open(): Promise<Probes> {
    const probes = new Probes();
    await once(probes.#server.listen(0, "127.0.0.1"), "listening");
    return probes;
  }

  /** What a Node process needs in its environment to be sampled under this name, and its children too. */
  environmentOf(name: string): NodeJS.ProcessEnv {
    return {
      NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ""} --expose-gc --import=${new URL("probe.ts", import.meta.url)}`,
      NEARFIELD_SOAK_NAME: name,
      NEARFIELD_SOAK_PORT: `${(this.#server.address() as AddressInfo).port}`,
    };
  }

  /** One process at a time, so that their collections do not stall the world together. */
  async sample(): Promise<Map<string, Sample>> {
    const samples = new Map<string, Sample>();
    for (const [name, { socket, lines }] of [...this.#probes].sort(([a], [b]) => a.localeCompare(b))) {
      socket.setTimeout(ANSWER_MS).write("\n");
      const line = await nextOf(lines);
      socket.setTimeout(0);
      if (line === undefined) throw new Error(`${name} has died, or does not answer`);
      samples.set(name, JSON.parse(line));
    }
    return samples;
  }

  async #greet(socket: Socket): Promise<void> {
    const reader = createInterface(socket).on("error", () => socket.destroy());
    socket.on("timeout", () => socket.destroy()).on("close", () => reader.close());
    const lines = reader[Symbol.asyncIterator]();
    const given = await nextOf(lines);
    if (given === undefined) return;
    let name = given;
    for (let number = 2; this.#probes.has(name); number++) name = `${given} ${number}`;
    this.#probes.set(name, { socket, lines });
  }
}
