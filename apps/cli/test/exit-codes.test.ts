import { execFile } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { listen } from "@nearfield/runtime";
import { expect, onTestFinished, test } from "vitest";

const MAIN = join(import.meta.dirname, "../src/main.ts");

function failureOf(...args: string[]) {
  const env = { ...process.env, NEARFIELD_PROXY_TOKEN: "token" };
  return promisify(execFile)(process.execPath, [MAIN, ...args], { env, timeout: 50_000 }).catch((error) => error);
}

test("a server or a proxy whose port is busy exits with 75, so that its supervisor starts it again", async () => {
  const state = mkdtempSync(join(tmpdir(), "nearfield-"));
  const { server, port } = await listen("127.0.0.1", 0);
  const udp = createSocket("udp4").bind(0, "127.0.0.1");
  await once(udp, "listening");
  onTestFinished(() => {
    server.close();
    udp.close();
    rmSync(state, { recursive: true });
  });
  const proxy = ["proxy", "--world", `http://127.0.0.1:${port}`, "--host", "127.0.0.1", "--port", "0"];
  const failures = await Promise.all([
    failureOf("server", "--state", state, "--map", "duel", "--port", `${port}`),
    failureOf(...proxy, "--admin-port", `${port}`),
    failureOf(...proxy, "--admin-port", "0", "--udp-port", `${udp.address().port}`),
  ]);
  for (const { code, stderr } of failures) expect([code, stderr]).toEqual([75, expect.stringContaining("in use")]);
}, 60_000);

test("the proxy's unit is started again without end, and has no specifier, since %d needs systemd 251", () => {
  const unit = readFileSync(join(import.meta.dirname, "../../../deploy/nearfield-proxy.service"), "utf8");
  const lines = unit.split("\n").filter((line) => !line.startsWith("#"));
  expect(lines).toEqual(expect.arrayContaining(["StartLimitIntervalSec=0", "RestartPreventExitStatus=2"]));
  expect(lines.filter((line) => /%\w/.test(line))).toEqual([]);
});
