/** Formats the text of a script. */

import type { Bytewright, Mod } from "#bytewright";
import { decode } from "../encoding.js";
import { type Script, encode } from "../script.js";

/** The editor's new text. It throws the reason if there is none. */
export function format(bytewright: Bytewright, script: Script, mod?: Mod): string {
  const { name, format } = script;
  const { bytes, diagnostics } = bytewright.format(encode(script), { name, format, mod });
  if (bytes) return decode(bytes).content;
  const [{ range, message } = { range: null, message: "it has errors" }] = diagnostics;
  throw new Error(`Not formatted: ${range ? `line ${range.start.line}: ` : ""}${message}.`);
}
