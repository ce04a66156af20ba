import { readdir } from "node:fs/promises";
import { join, parse } from "node:path";
import { MAX_SIDE_TILES } from "@nearfield/world";
import { readBoundedText } from "./user-file.ts";

const SHIPPED_MAPS_DIRECTORY = join(import.meta.dirname, "../../../maps");

export async function shippedMapNames(): Promise<string[]> {
  const files = (await readdir(SHIPPED_MAPS_DIRECTORY)).map((file) => parse(file));
  return files
    .filter(({ ext }) => ext === ".map")
    .map(({ name }) => name)
    .sort();
}

/** Reads a shipped map by name, or any map by path. `./duel` names a file where `duel` would name a shipped map. */
export async function readMapText(nameOrFile: string): Promise<{ name: string; text: string }> {
  const shipped = await shippedMapNames();
  const name = shipped.find((candidate) => candidate === nameOrFile.toLowerCase());
  const file = name ? join(SHIPPED_MAPS_DIRECTORY, `${name}.map`) : nameOrFile;
  const advice = `Give a map file of up to ${MAX_SIDE_TILES} tiles a side, or one of: ${shipped.join(", ")}.`;
  return { name: parse(file).name, text: readBoundedText(file, advice) };
}
