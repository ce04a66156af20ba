import { execFileSync, spawn } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { generate } from "selfsigned";
import { afterAll, expect, test } from "vitest";
import { readCertificate } from "../src/certificate.ts";

const folder = mkdtempSync(join(tmpdir(), "nearfield-"));
afterAll(() => rmSync(folder, { recursive: true }));
const { cert, private: key } = await generate([{ name: "commonName", value: "test" }], { keyType: "ec" });
const { privateKey: other } = generateKeyPairSync("ed25519");

function read(certText: string, keyText: string) {
  const save = (label: string, text: string) => {
    writeFileSync(join(folder, label), text);
    return { path: join(folder, label), label };
  };
  return readCertificate(save("cert", certText), save("key", keyText));
}

test.each(["\r\n", "\r"])("a byte-order mark and line ends of %j change nothing", (end) => {
  const resaved = (text: string) => `\uFEFF${text.replace(/\r?\n/g, end)}`;
  expect(read(resaved(cert), resaved(key)).pem).toEqual(read(cert, key).pem);
});

test.each([
  ["an empty certificate", "", key, "cert: expected a PEM certificate"],
  ["an empty key", cert, "", "key: expected a PEM private key"],
  ["swapped files", key, cert, "cert: expected a PEM certificate"],
  ["a key of another type", cert, other.export({ type: "pkcs8", format: "pem" }), "the key is not that of"],
  [
    "a locked key",
    cert,
    other.export({ type: "pkcs8", format: "pem", cipher: "aes-128-cbc", passphrase: "secret" }),
    "with no passphrase",
  ],
])("%s is named", (_name, certText, keyText, message) => {
  expect(() => read(certText, keyText)).toThrow(message);
});

test.skipIf(process.platform === "win32")("a key from a named pipe is read only once", ({ onTestFinished }) => {
  const path = join(folder, "pipe");
  execFileSync("mkfifo", [path]);
  writeFileSync(join(folder, "cert"), cert);
  // It goes on opening the pipe, so that a second read fails this test and does not hang it.
  const writer = spawn("sh", ["-c", 'printf %s "$1" > "$0"; while sleep 1; do : > "$0"; done', path, key]);
  onTestFinished(() => void writer.kill());
  const certificate = readCertificate({ path: join(folder, "cert"), label: "cert" }, { path, label: "key" });
  expect(() => certificate.reread()).toThrow("key: it is not a regular file, so a renewal needs a restart");
});
