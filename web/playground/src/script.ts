/** A file as the page holds it. */

import type { Format } from "#bytewright";
import { type Bytes, type Text, areEqual, encodeText } from "./encoding.js";

export interface Script extends Omit<Text, "content"> {
  name: string;
  format: Format;
  /** Source or assembly as text with LF line ends, or the bytes of bytecode or a binary level. */
  content: string | Bytes;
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

/** `name` if it is free, and otherwise the first free one such as "shop (2).gs2". */
export function freeName(name: string, taken: string[]): string {
  let free = name;
  for (let number = 2; taken.includes(free); number++)
    free = unnumbered(name).replace(/(\.[^.]*)?$/, ` (${number})$1`);
  return free;
}

export function unnumbered(name: string): string {
  return name.replace(/ \(\d+\)(?=(\.[^.]*)?$)/, "");
}

export function isText(script: Script): script is Script & Text {
  return typeof script.content === "string";
}

/** The bytes of the file. */
export function encode(script: Script): Bytes {
  return isText(script) ? encodeText(script) : (script.content as Bytes);
}

export function haveSameBytes(first: Script, second: Script): boolean {
  return areEqual(encode(first), encode(second));
}
