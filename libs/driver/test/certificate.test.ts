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
