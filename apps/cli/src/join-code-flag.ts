import { JOIN_CODE_VARIABLE } from "@nearfield/loaders/join-code";
import { Option } from "commander";

export function joinCodeOption(): Option {
  return new Option(
    "--join-code-file <file>",
    `a file that holds the world's join code (or set ${JOIN_CODE_VARIABLE})`,
  );
}
