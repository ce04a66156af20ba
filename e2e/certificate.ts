import { writeFileSync } from "node:fs";
import { generate } from "selfsigned";

/** Writes a self-signed certificate for 127.0.0.1, and its key. */
export async function writeCertificate(certFile: string, keyFile: string): Promise<void> {
  const { cert, private: key } = await generate([{ name: "commonName", value: "Nearfield test" }], {
    keyType: "ec",
    algorithm: "sha256",
    extensions: [{ name: "subjectAltName", altNames: [{ type: 7, ip: "127.0.0.1" }] }],
  });
  writeFileSync(certFile, cert);
  writeFileSync(keyFile, key);
}
