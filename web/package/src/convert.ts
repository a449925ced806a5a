/** Turns the forms of input that callers may pass into the one that is needed. */

import type { Input } from "./types/options.js";

export function toBytes(input: Input): Uint8Array {
  if (typeof input === "string") return new TextEncoder().encode(input);
  if (ArrayBuffer.isView(input))
    return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (isArrayBuffer(input)) return new Uint8Array(input);
  throw new TypeError("the input must be a string, a typed array or an ArrayBuffer");
}

export function toText(input: Input): string {
  return typeof input === "string" ? input : new TextDecoder().decode(toBytes(input));
}

export function concatenate(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** Unlike `instanceof`, this also knows a buffer from another frame or sandbox. */
export function isArrayBuffer(value: unknown): value is ArrayBuffer {
  return Object.prototype.toString.call(value) === "[object ArrayBuffer]";
}
