import { generate } from "selfsigned";
import type { Environment, Rig } from "./rig.ts";

const IP_ADDRESS = 7;

export interface CertificateFiles {
  readonly certFile: string;
  readonly keyFile: string;
  /** Makes a Node process accept it. */
  readonly trust: Environment;
}

export async function certify(rig: Rig, addresses: readonly string[]): Promise<CertificateFiles> {
  const { cert, private: key } = await generate([{ name: "commonName", value: "Nearfield benchmark" }], {
    keyType: "ec",
    algorithm: "sha256",
    extensions: [{ name: "subjectAltName", altNames: addresses.map((ip) => ({ type: IP_ADDRESS, ip })) }],
  });
  const certFile = rig.write("cert.pem", cert);
  return { certFile, keyFile: rig.write("key.pem", key), trust: { NODE_EXTRA_CA_CERTS: certFile } };
}
