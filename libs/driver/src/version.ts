import { PROTOCOL_VERSION } from "@nearfield/protocol";
import { InputError } from "@nearfield/world";

/** Version 1 did not say which it was. */
export const UNSTATED_VERSION = 1;

export function describeVersions(world: string, its: number, ours: number): string {
  return `${world} speaks protocol version ${its}, and this program speaks ${ours}. Run the same release of Nearfield for both.`;
}

/** Trying again cannot help. */
export class OtherVersion extends InputError {}

export function checkVersion(worldUrl: string, { protocol = UNSTATED_VERSION }: { readonly protocol?: number }): void {
  if (protocol !== PROTOCOL_VERSION) throw new OtherVersion(describeVersions(worldUrl, protocol, PROTOCOL_VERSION));
}
