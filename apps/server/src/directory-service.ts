import { DIRECTORY_WAIT_MS, type Directory, refuse } from "@nearfield/control";
import type { Request, Response } from "express";
import { digestOf } from "./cluster/run.ts";
import type { ProxyIdentity } from "./keyring.ts";

const MAX_WAITING_PER_PROXY = 128;

/** Tells proxies where the rooms are. A proxy's question waits here, so it hears of a move at once. */
export class DirectoryService {
  readonly #waiting = new Map<Response, ProxyIdentity>();
  #directory: Directory | undefined;
  #version = "";

  get directory(): Directory | undefined {
    return this.#directory;
  }

  follow(directory: Directory): void {
    const version = digestOf(directory);
    if (version === this.#version) return;
    this.#directory = directory;
    this.#version = version;
    for (const response of this.#waiting.keys()) this.#answer(response);
  }

  ask(request: Request, response: Response, pass: ProxyIdentity): void {
    if (request.query.after !== this.#version) this.#answer(response);
    else if (
      this.#waiting
        .values()
        .filter(({ id }) => id === pass.id)
        .toArray().length >= MAX_WAITING_PER_PROXY
    ) {
      response.sendStatus(429);
    } else {
      const timer = setTimeout(() => this.#answer(response), DIRECTORY_WAIT_MS).unref();
      this.#waiting.set(response, pass);
      response.once("close", () => {
        clearTimeout(timer);
        this.#waiting.delete(response);
      });
    }
  }

  turnOut(stands: (pass: ProxyIdentity) => boolean): void {
    for (const [response, pass] of this.#waiting) {
      if (!stands(pass) && this.#waiting.delete(response)) refuse(response, "revoked");
    }
  }

  #answer(response: Response): void {
    this.#waiting.delete(response);
    if (response.headersSent) return;
    response.set("Cache-Control", "no-store").json({ version: this.#version, directory: this.#directory });
  }
}
