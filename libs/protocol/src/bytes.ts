/** A peer's bytes are not a message. The text names the reason. */
export class WireError extends Error {}

export class Writer {
  length = 0;
  private buffer = new Uint8Array(2048);

  byte(value: number): void {
    if (this.length === this.buffer.length) this.grow(1);
    this.buffer[this.length++] = value;
  }

  /** Seven bits a byte, low bits first. A sum or difference that is out of a reader's range stops at its end. */
  uint(value: number): void {
    let rest = value;
    if (value < 0) rest = 0;
    else if (value > Number.MAX_SAFE_INTEGER) rest = Number.MAX_SAFE_INTEGER;
    for (; rest > 127; rest = Math.floor(rest / 128)) this.byte((rest % 128) + 128);
    this.byte(rest);
  }

  bytes(bytes: Uint8Array): void {
    if (this.length + bytes.length > this.buffer.length) this.grow(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** Hands over what was written, and starts again. */
  take(): Uint8Array {
    const bytes = this.buffer.slice(0, this.length);
    this.length = 0;
    return bytes;
  }

  private grow(more: number): void {
    const buffer = new Uint8Array((this.length + more) * 2);
    buffer.set(this.buffer);
    this.buffer = buffer;
  }
}

export class Reader {
  private offset = 0;
  private readonly buffer: Uint8Array;

  constructor(buffer: Uint8Array) {
    this.buffer = buffer;
  }

  get done(): boolean {
    return this.offset >= this.buffer.length;
  }

  byte(): number {
    if (this.offset >= this.buffer.length) throw new WireError("message cut short");
    return this.buffer[this.offset++] as number;
  }

  uint(): number {
    let value = 0;
    for (let shift = 0; shift < 56; shift += 7) {
      const byte = this.byte();
      // Shifts keep a small number an integer to the engine, which a product would not.
      value = shift < 28 ? value | ((byte & 127) << shift) : value + (byte & 127) * 2 ** shift;
      if (byte < 128 && value <= Number.MAX_SAFE_INTEGER) return value;
    }
    throw new WireError("number too large");
  }

  bytes(length: number): Uint8Array {
    if (this.offset + length > this.buffer.length) throw new WireError("message cut short");
    this.offset += length;
    return this.buffer.subarray(this.offset - length, this.offset);
  }
}
