import { InputError } from "@nearfield/world";
import manifest from "../../package.json" with { type: "json" };

const NAME = "node-datachannel";

/** Only the benchmarks' players use this package, so an installed Nearfield comes without it. */
export function checkDataChannelPackage(): void {
  try {
    import.meta.resolve(NAME);
  } catch {
    const command = `npm install ${NAME}@${manifest.devDependencies[NAME]}`;
    throw new InputError(
      `The measured players need ${NAME}, which is not installed. ` +
        `Run "${command}" where you installed Nearfield, with -g if you gave that.`,
    );
  }
}
