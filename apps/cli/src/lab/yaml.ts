import { InputError } from "@nearfield/world";
import { parseDocument } from "yaml";

/** Text copied from a web page has these where YAML needs spaces, and nobody can see the difference. */
const NO_BREAK_SPACES = /^[ \u00a0-]*(?:\w+:[ \u00a0]*)?/gm;

/** Reads YAML, and so JSON too. */
export function parseYaml(text: string): unknown {
  // YAML allows a lone CR to end a line, and the parser does not.
  const lines = text.replace(/\r\n?/g, "\n");
  const document = parseDocument(lines.replace(NO_BREAK_SPACES, (gap) => gap.replaceAll("\u00a0", " ")));
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) throw new InputError(fault.message.trimEnd());
  try {
    return document.toJS();
  } catch (error) {
    throw new InputError((error as Error).message);
  }
}
