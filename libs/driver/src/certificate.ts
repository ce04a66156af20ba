import { createPrivateKey, X509Certificate } from "node:crypto";
import { createSecureContext } from "node:tls";
import { InputError } from "@nearfield/world";
import type { Certificate } from "./listen.ts";
import { readTextFile } from "./text-file.ts";

export interface PemFile {
  readonly path: string | undefined;
  /** The setting as its user spelled it. */
  readonly label: string;
}

function parsed<Value>(label: string, expected: string, parse: () => Value): Value {
  try {
    return parse();
  } catch (error) {
    throw new InputError(`${label}: expected ${expected} (${(error as Error).message})`);
  }
}

/** Nothing if neither is given. TLS alone would take an empty file or a key of another type, and fail every handshake. */
export function readCertificate(certFile: PemFile, keyFile: PemFile): Certificate | undefined {
  if (certFile.path === undefined && keyFile.path === undefined) return undefined;
  const both = `${certFile.label}, ${keyFile.label}`;
  if (certFile.path === undefined || keyFile.path === undefined) throw new InputError(`${both}: give both or neither`);
  const cert = readTextFile(certFile.path, certFile.label);
  const key = readTextFile(keyFile.path, keyFile.label);
  const leaf = parsed(certFile.label, "a PEM certificate", () => new X509Certificate(cert));
  // Without a passphrase, OpenSSL would ask for one on the terminal.
  const privateKey = parsed(keyFile.label, "a PEM private key with no passphrase", () =>
    createPrivateKey({ key, passphrase: "" }),
  );
  if (!leaf.checkPrivateKey(privateKey)) throw new InputError(`${both}: the key is not that of the first certificate`);
  parsed(both, "a chain and key that TLS can use", () => createSecureContext({ cert, key }));
  return { cert, key };
}
