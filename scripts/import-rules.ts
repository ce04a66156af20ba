/** Which package may import what, and which must stay free of sockets, clocks and chance. */
import { posix } from "node:path";
import ts from "typescript";

const FOUNDATION = ["world", "rules", "protocol"];
const CORES = ["client-core", "proxy-core", "server-core", "match-core"];

/** Every library, with the libraries it may import. An app may import any of them. */
const LIBRARIES: Readonly<Record<string, readonly string[]>> = {
  world: [],
  rules: ["world"],
  protocol: ["world", "rules"],
  ...Object.fromEntries(CORES.map((core) => [core, FOUNDATION])),
  bots: [...FOUNDATION, "client-core"],
  game: [...FOUNDATION, "client-core", "bots"],
  games: [...FOUNDATION, "game"],
  replica: [...FOUNDATION, "proxy-core", "server-core"],
  netsim: FOUNDATION,
  capacity: FOUNDATION,
  lab: [...FOUNDATION, ...CORES, "bots", "netsim", "replica", "game", "games"],
  rtc: [],
  runtime: [...FOUNDATION, "netsim"],
  control: [...FOUNDATION, "runtime"],
  client: [...FOUNDATION, "client-core", "runtime", "control"],
  crowd: [...FOUNDATION, "client-core", "bots", "games", "lab", "runtime", "control", "client"],
  loaders: [...FOUNDATION, "game", "games", "lab", "runtime"],
  sweeps: [...FOUNDATION, "lab", "runtime", "loaders"],
  reports: [...FOUNDATION, "lab", "sweeps"],
};

/** These give the same bytes for the same inputs, in Node, in the simulator and in a browser. */
const PURE = [...FOUNDATION, ...CORES, "bots", "game", "games", "netsim", "replica", "capacity"];
const PURE_PACKAGES = ["planck", "zod"];
const IMPURE_GLOBALS = new Set([
  ...["Date", "performance", "setTimeout", "setInterval", "setImmediate", "requestAnimationFrame"],
  ...["crypto", "process", "globalThis", "require", "Buffer", "fetch", "WebSocket"],
]);

/** The apps that run other apps, with those that they may import. */
const APPS: Readonly<Record<string, readonly string[]>> = {
  supervisor: ["server", "proxy"],
  load: ["server", "proxy"],
  doctor: ["proxy"],
  forecast: ["bench"],
  cli: ["server", "proxy", "supervisor", "load", "doctor", "bench", "forecast"],
};

export interface Violation {
  readonly line: number;
  readonly message: string;
}

function importFault(path: string, specifier: string): string | undefined {
  const [kind, owner = ""] = path.split("/");
  if (specifier.startsWith(".")) {
    const target = posix.join(posix.dirname(path), specifier);
    const leaves = /^(apps|libs)\//.test(target) && !target.startsWith(`${kind}/${owner}/`);
    return leaves ? `"${specifier}" reaches into another package; import it by name` : undefined;
  }
  if (/^werift\b/.test(specifier)) return owner === "rtc" ? undefined : "only libs/rtc may import werift";
  const imported = /^@nearfield\/([^/]+)/.exec(specifier)?.[1];
  if (imported === undefined) {
    const allowed = !PURE.includes(owner) || PURE_PACKAGES.includes(specifier.split("/")[0] ?? "");
    return allowed ? undefined : `${owner} must stay pure, so it may not import "${specifier}"`;
  }
  const allowed =
    kind === "libs"
      ? LIBRARIES[owner]?.includes(imported)
      : Object.hasOwn(LIBRARIES, imported) || APPS[owner]?.includes(imported);
  return allowed ? undefined : `${owner} may not import ${imported}`;
}

function specifierOf(node: ts.Node): string | undefined {
  let literal: ts.Node | undefined;
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) literal = node.moduleSpecifier;
  else if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword)
    literal = node.arguments[0];
  else if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) literal = node.argument.literal;
  return literal && ts.isStringLiteralLike(literal) ? literal.text : undefined;
}

function impurityOf(node: ts.Node): string | undefined {
  if (ts.isPropertyAccessExpression(node) && node.getText() === "Math.random") return "Math.random";
  if (!ts.isIdentifier(node) || !IMPURE_GLOBALS.has(node.text)) return undefined;
  const namesAMember =
    (node.parent as ts.NamedDeclaration).name === node && !ts.isShorthandPropertyAssignment(node.parent);
  return namesAMember ? undefined : node.text;
}

/** Keeps a component's scripts on their own lines, and blanks its markup. */
function scriptsOf(component: string): string {
  return component
    .split(/<script\b[^>\n]*>|<\/script>/)
    .map((part, index) => (index % 2 === 1 ? part : part.replace(/[^\n]/g, "")))
    .join("");
}

/** `path` is from the repository's root, such as `libs/rules/src/motion.ts`. */
export function violationsIn(path: string, text: string): Violation[] {
  const [kind, owner = ""] = path.split("/");
  if (kind === "libs" && !Object.hasOwn(LIBRARIES, owner)) {
    return [{ line: 1, message: `scripts/import-rules.ts does not say what ${owner} may import` }];
  }
  const code = path.endsWith(".svelte") ? scriptsOf(text) : text;
  const source = ts.createSourceFile(path, code, ts.ScriptTarget.Latest, true, ts.ScriptKind.TS);
  const violations: Violation[] = [];
  const visit = (node: ts.Node): void => {
    const specifier = specifierOf(node);
    const impurity = PURE.includes(owner) ? impurityOf(node) : undefined;
    const message = specifier
      ? importFault(path, specifier)
      : impurity && `${owner} must stay pure, so it may not use ${impurity}`;
    if (message) violations.push({ line: source.getLineAndCharacterOfPosition(node.getStart()).line + 1, message });
    ts.forEachChild(node, visit);
  };
  visit(source);
  return violations;
}
