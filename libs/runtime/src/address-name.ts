import { type Address, indexOf, roleOf } from "@nearfield/protocol";

export function nameOf(address: Address): string {
  return `${roleOf(address)}-${indexOf(address)}`;
}
