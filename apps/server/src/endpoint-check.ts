/** Pages call what the world lists for a proxy, so a proxy must not be able to list somebody else's machine. */
import { lookup } from "node:dns/promises";
import type { ProxyCard } from "@nearfield/control";
import { isForwarded, sourceOf } from "@nearfield/runtime";

type PublicEndpoint = Pick<ProxyCard, "url" | "port">;

/** A URL that the world could not tie to its proxy. It is listed only while the world's owner vouches for it. */
export interface DoubtedUrl {
  readonly url: string;
  readonly cause: keyof typeof CAUSES;
}

export type CheckedEndpoint = PublicEndpoint & { readonly doubted?: DoubtedUrl };

const CAUSES = {
  forwarded: "the proxy calls through a forwarder that `--trust-proxy` does not name, so its address is unknown",
  unresolved: "its host name does not resolve at the world",
  elsewhere: "it does not lead to the address that the proxy calls the world from",
};

async function causeOfDoubt(url: string, address: string): Promise<DoubtedUrl["cause"] | undefined> {
  if (isForwarded(address)) return "forwarded";
  const found = await lookup(new URL(url).hostname.replace(/^\[|\]$/g, ""), { all: true }).catch(() => []);
  if (found.length === 0) return "unresolved";
  return found.some((entry) => sourceOf(entry.address) === sourceOf(address)) ? undefined : "elsewhere";
}

/**
 * Keeps the endpoint if it is on the machine that calls from `address`. A proxy on the world's own machine is its owner's,
 * and is believed. A bare `port` is one of that machine's.
 */
export async function checkEndpoint(
  { url, port }: PublicEndpoint,
  address: string,
  isLocal: (address: string) => boolean,
): Promise<CheckedEndpoint> {
  if (isLocal(address)) return { url, port };
  if (url === undefined) return {};
  const cause = await causeOfDoubt(url, address);
  return cause ? { doubted: { url, cause } } : { url };
}

/** Anybody may read it, so it leaves out the proxy's address. The command in it holds none of the proxy's own text. */
export function explainDoubt({ url, cause }: DoubtedUrl, vouchedUrl: string | undefined): string {
  const other = vouchedUrl === undefined ? "" : `, and the world's owner has vouched for ${vouchedUrl} instead`;
  return (
    `The world does not list the publicUrl ${url}: ${CAUSES[cause]}${other}. Players come by the relay. ` +
    "If the URL is right, as behind a CDN or a load balancer, the world's owner runs `nearfield token vouch NAME URL`."
  );
}
