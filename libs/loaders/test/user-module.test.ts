import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

test("a module in a folder with no packages imports nearfield/lab, and gets the engine's own classes", () => {
  const folder = mkdtempSync(join(tmpdir(), "nearfield-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "mine.ts");
  writeFileSync(file, 'import { Experiment } from "nearfield/lab";\nexport default Experiment as unknown;');
  // Vitest resolves imports by itself, so this needs a process of its own.
  const program = `
    import { Experiment } from "@nearfield/lab";
    import { importUserModule } from "@nearfield/loaders/user-module";
    process.stdout.write(String((await importUserModule(process.argv[1])).default === Experiment));`;
  const options = { cwd: import.meta.dirname, encoding: "utf8" } as const;
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", program, file], options)).toBe("true");
});
