import { existsSync } from "node:fs";
import { Calibration, type Model } from "@nearfield/capacity";
import { readBoundedText } from "@nearfield/loaders/user-file";
import { InputError } from "@nearfield/world";
import { ZodError } from "zod";
import { writeOutput } from "./output-file.ts";

const ADVICE = "--calibration takes a file that `nearfield forecast` wrote, or a new name.";
const DIGITS = 4;

/** Every figure in a forecast is at best this exact. */
export function rounded(_key: string, value: unknown): unknown {
  return typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(DIGITS)) : value;
}

/** None from a file that is not there yet. */
export async function readModels(file: string): Promise<Model[]> {
  if (!existsSync(file)) return [];
  const text = readBoundedText(file, ADVICE);
  try {
    return Calibration.parse(JSON.parse(text)).models;
  } catch (error) {
    const [issue] = error instanceof ZodError ? error.issues : [];
    const cause = issue ? `${issue.path.join(".") || "its content"}: ${issue.message}` : (error as Error).message;
    throw new InputError(`${file} is not a calibration (${cause.replace(/\s+/g, " ")}). ${ADVICE}`);
  }
}

export async function writeModels(file: string, models: Model[]): Promise<void> {
  const calibration: Calibration = { format: 1, models };
  if (!Calibration.safeParse(calibration).success)
    throw new InputError(
      `The calibration gave no usable model, so ${file} is unchanged. Try again on an idle machine.`,
    );
  await writeOutput(file, `${JSON.stringify(calibration, rounded, 2)}\n`);
}
