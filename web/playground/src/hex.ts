/** Bytes as hexadecimal text, in both directions. */

import type { Bytes } from "./encoding.js";

const BYTES_PER_LINE = 16;

/** A line of `xxd`, of `hexdump -C` or of our own dump: an offset, the bytes, and their text. */
const DUMP_LINE = /^[\da-f]{6,8}(?:: (.*?)(?: {2}.*)?| {2}([\da-f ]*?) *\|.*)$/i;

/** The line of the dump that shows a byte, counted from 1. */
export function dumpLine(offset: number): number {
  return Math.floor(offset / BYTES_PER_LINE) + 1;
}

export function dump(bytes: Uint8Array): string {
  const lines = [];
  for (let offset = 0; offset < bytes.length; offset += BYTES_PER_LINE) {
    const row = Array.from(bytes.subarray(offset, offset + BYTES_PER_LINE));
    const digits = row.map((byte) => hex(byte, 2)).join(" ");
    const text = String.fromCharCode(...row).replace(/[^ -~]/g, ".");
    lines.push(`${hex(offset, 6)}: ${digits.padEnd(3 * BYTES_PER_LINE)} ${text}`);
  }
  return lines.join("\n");
}

/** Reads pasted hex. It throws an error that says what is wrong with it. */
export function parse(text: string): Bytes {
  const lines = text.trim().split(/\r\n?|\n/);
  if (lines.includes("*"))
    throw new Error("This dump leaves out repeated lines. Make it again with -v.");
  // `hexdump -C` ends with a line that holds only the length.
  if (lines.at(-2)?.endsWith("|") && /^[\da-f]{8}$/i.test(lines.at(-1) ?? "")) lines.pop();
  const words = lines.flatMap((line) =>
    line.replace(DUMP_LINE, "$1$2").split(/[\s,;:[\]{}"-]+|(?=\\x)/),
  );
  const digits = words.map(digitsOf).join("");
  if (!digits) throw new Error("There are no bytes here yet.");
  return Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

function digitsOf(word: string): string {
  const digits = word.replace(/^[0\\]x/i, "");
  const quoted = `“${word.slice(0, 20)}${word.length > 20 ? "…" : ""}”`;
  if (/[^\da-f]/i.test(digits)) throw new Error(`${quoted} is not hexadecimal.`);
  if (digits.length === 1) return `0${digits}`;
  if (digits.length % 2 === 1) throw new Error(`${quoted} has an odd number of digits.`);
  return digits;
}

function hex(value: number, width: number): string {
  return value.toString(16).padStart(width, "0");
}
