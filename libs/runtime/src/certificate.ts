import { createPrivateKey, X509Certificate } from "node:crypto";
import { statSync } from "node:fs";
import { createSecureContext, type Server } from "node:tls";
import { InputError } from "@nearfield/world";
import type { Logger } from "./log.ts";
import { expandHome, readTextFile } from "./text-file.ts";

const REREAD_MS = 5000;

export interface Certificate {
  readonly pem: { readonly cert: string; readonly key: string };
  /** What the same files hold now. It throws as `readCertificate` does. */
  reread(): Certificate;
}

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

/** A second read of a pipe would wait for a writer, and the whole process with it. */
function rereadable(file: PemFile): PemFile {
  if (statSync(expandHome(file.path as string), { throwIfNoEntry: false })?.isFile() === false) {
    throw new InputError(`${file.label}: it is not a regular file, so a renewal needs a restart`);
  }
  return file;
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
  return {
    pem: { cert, key },
    reread: () => readCertificate(rereadable(certFile), rereadable(keyFile)) as Certificate,
  };
}

/**
 * New connections get what the files hold now. They are read rather than watched, since a renewal may swap a link to
 * them or a whole folder. While they do not make a pair, as between the two writes, the last good one serves.
 */
export function followRenewals(server: Server, certificate: Certificate, log: Logger): void {
  let served = certificate.pem;
  let trouble: string | undefined;
  const timer = setInterval(() => {
    try {
      const { pem } = certificate.reread();
      trouble = undefined;
      if (pem.cert === served.cert) return;
      server.setSecureContext(pem);
      served = pem;
      log.info({ validTo: new X509Certificate(pem.cert).validTo }, "serving the renewed certificate");
    } catch (error) {
      const { message: reason } = error as Error;
      if (reason !== trouble) log.warn({ reason }, "cannot use the certificate's files; serving the last good pair");
      trouble = reason;
    }
  }, REREAD_MS).unref();
  server.once("close", () => clearInterval(timer));
}
