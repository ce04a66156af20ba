/** A page with no script, which loads nothing. It is built as a DOM, so a user's text stays text. */
import { readFileSync } from "node:fs";
import { parseHTML } from "linkedom";
import type { TextTable } from "./tables.ts";

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

const { document } = parseHTML("<!doctype html><html></html>");

/** What the page needs of linkedom's elements. Node has no DOM types. */
export interface Element {
  readonly innerHTML: string;
  readonly outerHTML: string;
}

type Child = Element | string;

export function element(tag: string, attributes: Readonly<Record<string, string>>, ...children: Child[]): Element {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function table({ caption, head, rows, nameColumns }: TextTable): Element {
  const row = (tag: string, cells: readonly string[]): Element =>
    element("tr", {}, ...cells.map((cell, at) => element(tag, at < nameColumns ? {} : { class: "number" }, cell)));
  const body = element("tbody", {}, ...rows.map((cells) => row("td", cells)));
  const made = element("table", {}, element("caption", {}, caption), element("thead", {}, row("th", head)), body);
  return element("div", { class: "scroll" }, made);
}

export function svgFigure(svg: string, label: string, caption: string, fileName: string): Element {
  const source = `data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}`;
  const download = element("a", { href: source, download: `${fileName.replace(/[^\w-]/g, "_")}.svg` }, "Download SVG");
  const image = element("img", { src: source, alt: `${label}. The numbers are in the tables below.` });
  return element("figure", {}, image, element("figcaption", {}, `${caption} `, download));
}

export function pageOf(title: string, body: Element): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${element("span", {}, title).innerHTML}</title>
<style>${readFileSync(new URL("./report.css", import.meta.url), "utf8")}</style>
</head>
${body.outerHTML}
</html>
`;
}
