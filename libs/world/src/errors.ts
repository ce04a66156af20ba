/** A fault in something that a user supplied. Its message is written for that user. */
export class InputError extends Error {
  override name = "InputError";
}

/** What a user asked for cannot be had just now, such as a port. The same command may work later. */
export class TemporaryError extends InputError {
  override name = "TemporaryError";
}

/** A fault at one place in a text file. Lines and columns count from 1, as in an editor. */
export class MapError extends InputError {
  override name = "MapError";
  readonly line: number;
  readonly column: number;

  constructor(reason: string, line: number, column: number) {
    super(`line ${line}, column ${column}: ${reason}`);
    this.line = line;
    this.column = column;
  }
}
