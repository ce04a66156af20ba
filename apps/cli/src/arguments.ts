/** Parsers for the values of flags and arguments. */
import { isIP } from "node:net";
import { InvalidArgumentError } from "commander";

export function integer(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`);
  };
}

/** An unset shell variable should not come to mean every interface, or the current folder. */
export function nonEmpty(what: string): (text: string) => string {
  return (text) => {
    if (text.trim() === "") throw new InvalidArgumentError(`Expected ${what}.`);
    return text;
  };
}

/** Gathers an option that may be repeated. */
export function collect(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

export function address(text: string): string {
  if (isIP(text)) return text;
  throw new InvalidArgumentError("Expected an IP address.");
}

/** Of any link into a world, such as an invite. */
export function origin(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url.origin;
  throw new InvalidArgumentError("Expected an http:// or https:// URL.");
}

/** For a URL that others will call, where dropping a path would send them somewhere else. */
export function bareOrigin(text: string): string {
  const bare = origin(text);
  if (new URL(text).href === `${bare}/`) return bare;
  throw new InvalidArgumentError("Expected a URL with nothing but a host and a port.");
}
