/** Every setting of `nearfield proxy`. File, environment and flags all give text, so one schema reads the three. */
import { isIP, isIPv4 } from "node:net";
import { availableParallelism } from "node:os";
import { delimiter } from "node:path";
import { EVERYWHERE, isRange, LOOPBACK, within } from "@nearfield/runtime";
import { z } from "zod";

const text = z.string("expected one value").trim().min(1, "expected a value");

function integer(min: number, max: number) {
  const expected = `expected a whole number from ${min} to ${max}`;
  return text.regex(/^\d+$/, expected).transform(Number).pipe(z.number().min(min, expected).max(max, expected));
}

const port = integer(0, 65_535);
const address = text.refine((value) => isIP(value) !== 0, "expected an IP address");
const url = text
  .pipe(z.url({ protocol: /^https?$/, error: "expected an http:// or https:// URL" }))
  .transform((value) => new URL(value))
  .refine(({ href, origin }) => href === `${origin}/`, "expected a URL with nothing but a host and a port")
  .transform(({ origin }) => origin);
const ranges = z
  .union([z.array(z.string()), z.string().transform((value) => value.split(/[\s,]+/))], "expected a list")
  .refine((values) => values.length > 0, 'expected ranges, or "none"')
  .transform((values) => (values.join() === "none" ? [] : values))
  .refine((values) => values.every(isRange), "expected addresses or ranges, such as 192.0.2.0/24 or 2001:db8::/32");

/** Without 224.0.0.0/24, which belongs to routing protocols and mDNS. */
const isGroup = (value: string): boolean =>
  isIPv4(value) && within(["224.0.0.0/4"])(value) && !within(["224.0.0.0/24"])(value);

export function groupOf(value: string): { address: string; port: number } | undefined {
  const [, address = "", port] = /^(.+):(\d+)$/.exec(value) ?? [];
  return isGroup(address) && Number(port) >= 1 && Number(port) <= 65_535 ? { address, port: Number(port) } : undefined;
}

export const DEFAULT_LIMITS = {
  allow: EVERYWHERE,
  unlimited: LOOPBACK,
  connectionsPerAddress: 32,
  handshakesPerAddress: 8,
  attemptsPerMinute: 120,
};

export const Settings = z.strictObject({
  world: url.describe("the world's URL"),
  token: text.regex(/^[\x21-\x7e]+$/, "expected one line, as `nearfield token` printed it").optional(),
  tokenFile: text.optional().describe("a file that holds the token"),
  game: z
    .union([z.array(text), text.transform((value) => value.split(delimiter))], "expected a file, or a list of files")
    .optional()
    .describe("games to install beside the shipped ones; each file runs with the proxy's rights"),
  host: address.default("0.0.0.0").describe("where to listen; :: takes IPv6 and IPv4"),
  port: port.default(2570).describe("the HTTP(S) port; 0 takes a free one"),
  udpPort: port.optional().describe("the UDP port for all players and peers (default: the same as port)"),
  cores: integer(1, 1024)
    .default(availableParallelism())
    .describe("the most cores to use; when busy, each after the first takes the next UDP port"),
  publicAddress: address.optional().describe("the IP address that players reach, behind NAT"),
  publicUrl: url.optional().describe("the URL at which players reach the HTTP(S) port"),
  tlsCert: text.optional().describe("a PEM certificate chain, to serve HTTPS"),
  tlsKey: text.optional().describe("its PEM private key"),
  trustForwarded: ranges.optional().describe("reverse proxies whose X-Forwarded-For is believed (default: none)"),
  adminHost: address.default("127.0.0.1").describe("where /healthz, /readyz and /metrics listen"),
  adminPort: port.default(9570).describe("their port"),
  maxPlayers: integer(1, 100_000).default(100).describe("the most players and spectators"),
  allow: ranges.default(DEFAULT_LIMITS.allow).describe("the address ranges that may play here"),
  unlimited: ranges.default(DEFAULT_LIMITS.unlimited).describe("ranges exempt from the limits per address"),
  connectionsPerAddress: integer(1, 100_000)
    .default(DEFAULT_LIMITS.connectionsPerAddress)
    .describe("open connections from one address"),
  handshakesPerAddress: integer(1, 128)
    .default(DEFAULT_LIMITS.handshakesPerAddress)
    .describe("unfinished WebRTC handshakes from one address"),
  attemptsPerMinute: integer(1, 100_000)
    .default(DEFAULT_LIMITS.attemptsPerMinute)
    .describe("offers and WebSockets from one address"),
  multicast: text
    .refine(groupOf, "expected an IPv4 multicast group and a port, such as 239.255.70.1:7570")
    .optional()
    .describe("GROUP:PORT, shared with the proxies of a replicated world on this network (default: off)"),
  multicastInterface: text
    .refine(isIPv4, "expected an IPv4 address of this machine")
    .optional()
    .describe("the address of the interface to multicast on (default: as the routing table says)"),
  multicastTtl: integer(1, 255).default(1).describe("the hops that multicast may take; 1 crosses no router"),
  drainSeconds: integer(0, 600).default(5).describe("the time over which SIGTERM sends players elsewhere"),
  logLevel: z
    .enum(["debug", "info", "warn", "error", "silent"], "expected debug, info, warn, error or silent")
    .default("info")
    .describe("JSON logs on standard error"),
});

export type Settings = z.infer<typeof Settings>;
export type Key = keyof Settings;
export const KEYS = Object.keys(Settings.shape) as Key[];

export function flagOf(key: string): string {
  return `--${key.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
}

const VARIABLE_PREFIX = "NEARFIELD_PROXY_";

export function variableOf(key: string): string {
  return VARIABLE_PREFIX + key.replace(/[A-Z]/g, "_$&").toUpperCase();
}
