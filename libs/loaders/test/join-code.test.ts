import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { readJoinCode } from "../src/join-code.ts";

const folder = mkdtempSync(join(tmpdir(), "nearfield-"));
afterAll(() => rmSync(folder, { recursive: true }));

function read(text: string, encoding: BufferEncoding): string | undefined {
  const joinCodeFile = join(folder, "code.txt");
  writeFileSync(joinCodeFile, text, encoding);
  return readJoinCode({ joinCodeFile });
}

test("a code saved on Windows is the same code", () => {
  expect(read("\uFEFFopen sésame \r\n", "utf8")).toBe("open sésame");
});

test("a code in another encoding is refused, and does not become one that nobody can type", () => {
  expect(() => read("open sésame", "latin1")).toThrow("save it as UTF-8");
  expect(() => read("\uFEFFopen sesame", "utf16le")).toThrow("save it as UTF-8");
});
