/** No message here repeats a value, since a token may have been pasted anywhere. */
import { dirname } from "node:path";
import type { Certificate } from "@nearfield/runtime";
import { expandHome, pathFrom, readCertificate, readTextFile } from "@nearfield/runtime";
import { parseYaml } from "@nearfield/runtime/yaml";
import { InputError } from "@nearfield/world";
import { flagOf, KEYS, type Key, Settings, variableOf } from "./settings.ts";

const FILE_VERSION = "1";
const PATH_KEYS: readonly string[] = ["tokenFile", "tlsCert", "tlsKey", "game"];
/** How YAML spells no value. A key whose lines are all commented out has the first. */
const EMPTY: readonly unknown[] = ["", "~", "null", null];

export interface Sources {
  readonly file?: string | undefined;
  readonly environment: Readonly<Record<string, string | undefined>>;
  readonly flags: Readonly<Partial<Record<Key, string | readonly string[]>>>;
}

export interface LoadedSettings {
  /** Holds no secret. */
  readonly settings: Omit<Settings, "token">;
  readonly token: string;
  readonly tls: Certificate | undefined;
}

interface Given {
  readonly value: unknown;
  /** The setting as its user spelled it. */
  readonly label: string;
}

function valuesOf(file: string): Record<string, unknown> {
  const text = readTextFile(file, file);
  try {
    const values = parseYaml(text, { schema: "failsafe", holdsSecrets: true });
    return typeof values === "object" ? { ...values } : {};
  } catch (error) {
    throw new InputError(`${file}: ${(error as Error).message}`);
  }
}

function pathsFrom(folder: string, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((each) => pathsFrom(folder, each));
  return typeof value === "string" ? pathFrom(folder, value) : value;
}

function fromFile(file: string): [Key, Given][] {
  const { version, ...values } = valuesOf(file);
  if (version !== FILE_VERSION) {
    throw new InputError(`version in ${file}: expected "version: ${FILE_VERSION}", the format that this release reads`);
  }
  return Object.entries(values).flatMap(([key, value]): [Key, Given][] => {
    if (!KEYS.includes(key as Key)) throw new InputError(`${/^.[\w-]{0,31}/.exec(key)} in ${file}: no such setting`);
    const label = `${key} in ${file}`;
    if (EMPTY.includes(value)) {
      // Its default would open the proxy to everyone.
      if (key === "allow") throw new InputError(`${label}: it is empty. Give ranges, or remove it to allow everyone.`);
      return [];
    }
    return [
      [key as Key, { value: PATH_KEYS.includes(key) ? pathsFrom(dirname(expandHome(file)), value) : value, label }],
    ];
  });
}

function fromText(labelOf: (key: Key) => string, read: (key: Key) => unknown): [Key, Given][] {
  return KEYS.filter((key) => read(key) !== undefined).map((key) => [key, { value: read(key), label: labelOf(key) }]);
}

/** A flag beats the environment, which beats the file. Bad input is an `InputError` that names the key. */
export function loadSettings({ file, environment, flags }: Sources): LoadedSettings {
  const given = new Map<Key, Given>();
  const layers = [
    file === undefined ? [] : fromFile(file),
    // Compose and systemd pass an unset variable as an empty one.
    fromText(variableOf, (key) => environment[variableOf(key)] || undefined),
    // A flag's ranges may be parted by commas too, but a path may hold one.
    fromText(flagOf, (key) => (key === "game" ? flags[key] : flags[key]?.toString())),
  ];
  for (const layer of layers) {
    const tokens = layer.filter(([key]) => key === "token" || key === "tokenFile");
    if (tokens.length > 1) throw new InputError(`${tokens.map(([, { label }]) => label).join(", ")}: give only one`);
    if (tokens.length > 0) for (const key of ["token", "tokenFile"] as const) given.delete(key);
    for (const [key, entry] of layer) given.set(key, entry);
  }
  if (!given.has("world")) throw new InputError(`world: give the world's URL by --world or ${variableOf("world")}`);
  const labelOf = (key: Key): string => given.get(key)?.label ?? key;

  const parsed = Settings.safeParse(Object.fromEntries([...given].map(([key, { value }]) => [key, value])));
  if (!parsed.success) {
    const faults = new Map(parsed.error.issues.map(({ path, message }) => [labelOf(path[0] as Key), message]));
    throw new InputError([...faults].map(([label, message]) => `${label}: ${message}`).join("\n"));
  }
  const { token: inline, ...settings } = parsed.data;
  const { tokenFile, tlsCert, tlsKey, publicUrl } = settings;

  const token = Settings.shape.token.safeParse(tokenFile ? readTextFile(tokenFile, labelOf("tokenFile")) : inline);
  if (!token.success) throw new InputError(`${labelOf("tokenFile")}: expected a file with the token and nothing else`);
  if (!token.data) throw new InputError(`token: give the proxy's token by --token-file or ${variableOf("token")}`);
  if (settings.multicastInterface && !settings.multicast) {
    throw new InputError(`${labelOf("multicastInterface")}: give the group too, as multicast`);
  }
  const tls = readCertificate({ path: tlsCert, label: labelOf("tlsCert") }, { path: tlsKey, label: labelOf("tlsKey") });
  if (tls && !publicUrl?.startsWith("https:")) {
    throw new InputError("publicUrl: with tlsCert, give the https:// URL that the certificate is for");
  }
  return { settings, token: token.data, tls };
}
