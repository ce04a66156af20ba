import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connect } from "node:tls";
import { expect, onTestFinished, test, vi } from "vitest";
import { writeCertificate } from "../../../e2e/certificate.ts";
import { readCertificate } from "../src/certificate.ts";
import { listen } from "../src/listen.ts";

test("a busy port, and an address that is not assigned yet, are passing faults", async () => {
  const { server, port } = await listen("127.0.0.1", 0);
  onTestFinished(() => void server.close());
  await expect(listen("127.0.0.1", port)).rejects.toMatchObject({ name: "TemporaryError" });
  await expect(listen("192.0.2.1", 0)).rejects.toMatchObject({ name: "TemporaryError" });
});

test("a renewed certificate is served once its key is there too, and the old one until then", async () => {
  const folder = mkdtempSync(join(tmpdir(), "nearfield-"));
  const [cert, key, newCert, newKey] = ["cert", "key", "new-cert", "new-key"].map((name) => join(folder, name));
  await writeCertificate(cert, key);
  await writeCertificate(newCert, newKey);
  const ca = [cert, newCert].map((path) => readFileSync(path));
  const [old, renewed] = ca.map((pem) => new X509Certificate(pem).fingerprint256);
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const log = { info: vi.fn(), warn: vi.fn() };
  const certificate = readCertificate({ path: cert, label: "cert" }, { path: key, label: "key" });
  const { server, port } = await listen("127.0.0.1", 0, { certificate, log });
  onTestFinished(() => {
    server.close();
    vi.useRealTimers();
    rmSync(folder, { recursive: true });
  });
  const servedLater = async (): Promise<string> => {
    vi.advanceTimersByTime(15_000);
    const socket = connect({ host: "127.0.0.1", port, rejectUnauthorized: false });
    await once(socket, "secureConnect");
    const { fingerprint256 } = socket.getPeerCertificate();
    socket.destroy();
    return fingerprint256;
  };

  copyFileSync(newCert, cert);
  expect(await servedLater()).toBe(old);
  copyFileSync(newKey, key);
  expect(await servedLater()).toBe(renewed);
  expect([log.warn.mock.calls.length, log.info.mock.calls.length]).toEqual([1, 1]);
});
