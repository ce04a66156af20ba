/** Reads YAML that a person wrote, in time and memory that are linear in its size. */
import { InputError } from "@nearfield/world";
import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  Lexer,
  LineCounter,
  type Node,
  parseDocument,
  visit,
  type YAMLMap,
} from "yaml";

/** The parser keeps an object for each word, mark, gap and line end. The largest delay matrix has 400,000 at most. */
export const MAX_YAML_TOKENS = 600_000;
/** Of nodes and pairs. It also stops an alias inside its own anchor. */
const MAX_DEPTH = 64;
/** So that aliases cannot multiply a long text for free. */
const CHARACTERS_PER_TOKEN = 32;

const TOO_LARGE = `it is too large: the limit is ${MAX_YAML_TOKENS.toLocaleString("en")} YAML tokens, with aliases written out`;

/** Text copied from a web page has these where YAML needs spaces, and nobody can see the difference. */
const NO_BREAK_SPACES = /^[ \u00a0-]*(?:\w+:[ \u00a0]*)?/gm;

export interface YamlOptions {
  /** `failsafe` leaves every value as text. */
  readonly schema?: "core" | "failsafe";
  /** No message then repeats any of the text. */
  readonly holdsSecrets?: boolean;
}

type Refuse = (offset: number, reason: string) => never;

function requireFewTokens(text: string): void {
  let tokens = 0;
  for (const _ of new Lexer().lex(text)) if (++tokens > MAX_YAML_TOKENS) throw new InputError(TOO_LARGE);
}

function offsetOf(node: Node): number {
  return node.range?.[0] ?? 0;
}

/** The library's own check compares every key with every other. */
function requireUniqueKeys(map: YAMLMap, refuse: Refuse): void {
  const seen = new Set<string>();
  for (const { key } of map.items) {
    if (!isScalar(key)) refuse(offsetOf(map), "a key must be plain text");
    if (seen.has(String(key.value))) refuse(offsetOf(key), "this key is given twice");
    seen.add(String(key.value));
  }
}

/** Puts each anchor's node in place of its aliases, which the library would search the whole document for. */
function expandAliases(document: Document, refuse: Refuse): void {
  const anchors = new Map<string, Node>();
  const checked = new Set<Node>();
  let tokens = 0;
  visit(document, {
    Node(_, node, path) {
      tokens += 1 + (isScalar(node) ? (node.source?.length ?? 0) / CHARACTERS_PER_TOKEN : 0);
      if (tokens > MAX_YAML_TOKENS) throw new InputError(TOO_LARGE);
      if (path.length > MAX_DEPTH) refuse(offsetOf(node), "nested too deeply");
      if (isAlias(node)) {
        return anchors.get(node.source) ?? refuse(offsetOf(node), "a value that starts with * must name an anchor");
      }
      if (checked.has(node) || !(node.anchor || isMap(node))) return undefined;
      checked.add(node);
      if (node.anchor) anchors.set(node.anchor, node);
      if (isMap(node)) requireUniqueKeys(node, refuse);
      return undefined;
    },
  });
}

/** Reads YAML, with its merge keys, and so JSON too. */
export function parseYaml(written: string, { schema = "core", holdsSecrets = false }: YamlOptions = {}): unknown {
  // YAML allows a lone CR to end a line, and the parser does not.
  const text = written.replace(/\r\n?/g, "\n").replace(NO_BREAK_SPACES, (gap) => gap.replaceAll("\u00a0", " "));
  requireFewTokens(text);
  const lineCounter = new LineCounter();
  const refuse: Refuse = (offset, reason) => {
    const { line, col } = lineCounter.linePos(offset);
    throw new InputError(`line ${line}, column ${col}: not valid YAML (${reason})`);
  };
  const document = parseDocument(text, { schema, merge: true, uniqueKeys: false, prettyErrors: false, lineCounter });
  // With nothing but text, a tag such as !!int is unknown and harmless.
  const fault = document.errors[0] ?? (schema === "core" ? document.warnings[0] : undefined);
  if (fault) refuse(fault.pos[0], holdsSecrets ? fault.code.toLowerCase().replaceAll("_", " ") : fault.message);
  expandAliases(document, refuse);
  try {
    return document.toJS();
  } catch (error) {
    throw new InputError(`not valid YAML (${(error as Error).message})`);
  }
}
