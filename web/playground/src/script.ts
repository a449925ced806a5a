/** The file that is open, and its way to and from bytes. */

import type { Format } from "#bytewright";

export type Bytes = Uint8Array<ArrayBuffer>;

export interface Script {
  name: string;
  format: Format;
  /** Source or assembly as text, or bytecode. */
  content: string | Bytes;
  /** Whether the text came as Latin-1, whose strings must keep their bytes. */
  latin1?: boolean;
}

/** A larger script would stall the page. It is thirty times the largest real one known. */
export const LARGEST_SCRIPT = 4 << 20;

export const EXTENSIONS = {
  gs2: { source: "gs2", assembly: "gs2asm", bytecode: "gs2bc" },
  soulfu: { source: "SRC", assembly: "sfasm", bytecode: "RUN" },
} as const;

export function withExtension(name: string, extension: string): string {
  return `${name.replace(/\.[^.]*$/, "")}.${extension}`;
}

/** Reads text as the compiler does: UTF-16 by its byte-order mark, else UTF-8, else Latin-1. */
export function decode(bytes: Uint8Array): { content: string; latin1?: boolean } {
  const [first, second] = bytes;
  if (first === 0xff && second === 0xfe)
    return { content: new TextDecoder("utf-16le").decode(bytes) };
  if (first === 0xfe && second === 0xff)
    return { content: new TextDecoder("utf-16be").decode(bytes) };
  try {
    return { content: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    return { content: toLatin1Text(bytes), latin1: true };
  }
}

/** The bytes of a script. Latin-1 text stays so until a character is typed that it cannot hold. */
export function encode({ content, latin1 }: Script): Bytes {
  if (typeof content !== "string") return content;
  return latin1 && !/[\u0100-\uffff]/.test(content)
    ? fromLatin1Text(content)
    : new TextEncoder().encode(content);
}

/** One character for each byte. A `TextDecoder` would give Windows-1252 instead. */
export function toLatin1Text(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
}

export function fromLatin1Text(text: string): Bytes {
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}
