import { PROTOCOL_VERSION } from "@nearfield/protocol";
import { InputError } from "@nearfield/world";

/** Trying again cannot help. */
export class OtherVersion extends InputError {}

/** An answer that states no version is not the world's, and may be a reverse proxy's while the world is down. */
export function checkVersion(worldUrl: string, { protocol }: { readonly protocol?: unknown }): void {
  if (typeof protocol !== "number") throw new Error(`${worldUrl} did not answer as a Nearfield world does`);
  if (protocol === PROTOCOL_VERSION) return;
  throw new OtherVersion(
    `${worldUrl} speaks protocol version ${protocol}, and this program speaks ${PROTOCOL_VERSION}. ` +
      "Run the same release of Nearfield for both.",
  );
}
