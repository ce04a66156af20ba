/** No message here repeats a value, since a token may have been pasted anywhere. */
import { dirname, resolve } from "node:path";
import type { Certificate } from "@nearfield/driver";
import { readCertificate, readTextFile } from "@nearfield/driver";
import { InputError } from "@nearfield/world";
import { type Document, LineCounter, parseDocument } from "yaml";
import { flagOf, KEYS, type Key, Settings, variableOf } from "./settings.ts";

const FILE_VERSION = "1";
const PATH_KEYS: readonly string[] = ["tokenFile", "tlsCert", "tlsKey"];

export interface Sources {
  readonly file?: string | undefined;
  readonly environment: Readonly<Record<string, string | undefined>>;
  readonly flags: Readonly<Partial<Record<Key, string>>>;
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

function valuesOf(document: Document, file: string): Record<string, unknown> {
  try {
    return { ...document.toJS() };
  } catch {
    throw new InputError(`${file}: not valid YAML (a value that starts with * must name an anchor)`);
  }
}

function fromFile(file: string): [Key, Given][] {
  const lineCounter = new LineCounter();
  const text = readTextFile(file, file);
  const document = parseDocument(text, { schema: "failsafe", logLevel: "error", lineCounter });
  const [error] = document.errors;
  if (error) {
    const problem = error.code.toLowerCase().replaceAll("_", " ");
    throw new InputError(`${file}, line ${lineCounter.linePos(error.pos[0]).line}: not valid YAML (${problem})`);
  }
  const { version, ...values } = valuesOf(document, file);
  if (version !== FILE_VERSION) {
    throw new InputError(`version in ${file}: expected "version: ${FILE_VERSION}", the format that this release reads`);
  }
  return Object.entries(values).map(([key, value]) => {
    if (!KEYS.includes(key as Key)) throw new InputError(`${/^.[\w-]{0,31}/.exec(key)} in ${file}: no such setting`);
    const isPath = PATH_KEYS.includes(key) && typeof value === "string" && value !== "";
    return [key as Key, { value: isPath ? resolve(dirname(file), value) : value, label: `${key} in ${file}` }];
  });
}

function fromText(labelOf: (key: Key) => string, read: (key: Key) => string | undefined): [Key, Given][] {
  return KEYS.filter((key) => read(key) !== undefined).map((key) => [key, { value: read(key), label: labelOf(key) }]);
}

/** A flag beats the environment, which beats the file. Bad input is an `InputError` that names the key. */
export function loadSettings({ file, environment, flags }: Sources): LoadedSettings {
  const given = new Map<Key, Given>();
  const layers = [
    file === undefined ? [] : fromFile(file),
    // Compose and systemd pass an unset variable as an empty one.
    fromText(variableOf, (key) => environment[variableOf(key)] || undefined),
    fromText(flagOf, (key) => flags[key]),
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
