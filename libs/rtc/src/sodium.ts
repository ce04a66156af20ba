import { createRequire } from "node:module";

/** The two calls of sodium-native that are used. Its published types lack them. */
export interface Sodium {
  crypto_aead_chacha20poly1305_ietf_encrypt(
    sealed: Buffer,
    plaintext: Buffer,
    additionalData: Buffer,
    unused: null,
    nonce: Buffer,
    key: Buffer,
  ): number;
  /** Throws if the tag is wrong. */
  crypto_aead_chacha20poly1305_ietf_decrypt(
    plaintext: Buffer,
    unused: null,
    sealed: Buffer,
    additionalData: Buffer,
    nonce: Buffer,
    key: Buffer,
  ): number;
}

function load(): Sodium | undefined {
  try {
    return createRequire(import.meta.url)("sodium-native");
  } catch {
    return undefined;
  }
}

/** Absent on a system that it has no build for. */
export const sodium = load();
