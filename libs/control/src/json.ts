import type { z } from "zod";

export function encodeJson(value: object): Uint8Array {
  return Buffer.from(JSON.stringify(value));
}

/** Nothing for bytes that are not JSON of that shape. */
export function decodeJson<Value>(schema: z.ZodType<Value>, bytes: Uint8Array): Value | undefined {
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch {
    return undefined;
  }
}
