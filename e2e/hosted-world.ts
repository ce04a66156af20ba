/** `nearfield server`, `token` and `proxy` as an owner and an operator run them, on loopback. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { listen } from "@nearfield/runtime";
import { createProxyServer } from "httpxy";
import { onTestFinished } from "vitest";
import { nearfield, playable, type Run, type World, withDefaults } from "./world.ts";

export function newFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "nearfield-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

function endedWithTest(started: Run): Run {
  onTestFinished(async () => {
    started.child.kill("SIGKILL");
    await started.ended;
  });
  return started;
}

export async function token(state: string, ...args: string[]): Promise<string> {
  const started = nearfield("token", ...args, "--state", state);
  if ((await started.ended) !== 0) throw new Error(started.stderr());
  return started.stdout().trim();
}

export function startServer(
  state: string,
  ...args: string[]
): Promise<World & { adminPortUrl: string; server: string }> {
  const flags = withDefaults({ "--map": "duel", "--port": "0", "--admin-port": "0" }, args);
  const started = nearfield("server", "--state", state, "--json", ...flags);
  return playable(endedWithTest(started)) as ReturnType<typeof startServer>;
}

/** Unless `args` give it a URL of its own, players reach it through the relay. */
export function startProxy(worldUrl: string, proxyToken: string, ...args: string[]): Run {
  const file = join(newFolder(), "token");
  writeFileSync(file, proxyToken, { mode: 0o600 });
  const ports = ["--host", "127.0.0.1", "--port", "0", "--admin-port", "0"];
  return endedWithTest(nearfield("proxy", "--world", worldUrl, "--token-file", file, ...ports, ...args));
}

/** Stands before a world, and says that every caller is at `address`. `lead` gives it another target. */
export async function reverseProxy(target: string, address: string): Promise<{ url: string; lead(to: string): void }> {
  const proxy = createProxyServer({ headers: { "X-Forwarded-For": address } });
  const { server, port } = await listen("127.0.0.1", 0);
  server.on("request", (request, response) => proxy.web(request, response, { target }).catch(() => response.destroy()));
  server.on("upgrade", (request, socket, head) =>
    proxy.ws(request, socket, { target }, head).catch(() => socket.destroy()),
  );
  onTestFinished(() => server.close().closeAllConnections());
  const lead = (to: string): void => {
    target = to;
  };
  return { url: `http://127.0.0.1:${port}`, lead };
}
