/** A script as JSON, for storage and for links. What a release has written must open for good. */

import type { Mode } from "#bytewright";
import { ENCODINGS, LINE_ENDS, fromLatin1Text, toLatin1Text, withLf } from "./encoding.js";
import type { Script } from "./script.js";

export interface Saved {
  script: Script;
  mode: Mode;
}

export type Fields = Record<string, unknown>;

export function toFields({ script: { content, ...script }, mode }: Saved): Fields {
  const body =
    typeof content === "string" ? { text: content } : { bytes: btoa(toLatin1Text(content)) };
  return { ...script, mode, ...body };
}

/** It throws if the fields are not those of a script. */
export function fromFields(fields: Fields): Saved {
  const { name, format, mode, encoding, latin1, lineEnd, altered, text, bytes } = fields;
  const content =
    typeof bytes === "string"
      ? fromLatin1Text(atob(bytes))
      : typeof text === "string"
        ? withLf(text)
        : undefined;
  if (typeof name !== "string" || content === undefined) throw new TypeError("not a saved script");
  return {
    script: {
      name,
      format: format === "soulfu" ? format : "gs2",
      content,
      // The first release had a flag for the one encoding that it kept.
      encoding: latin1 === true ? "latin1" : ENCODINGS.find((known) => known === encoding),
      lineEnd: LINE_ENDS.find((known) => known === lineEnd),
      altered: altered === true || undefined,
    },
    mode: mode === "compat" || mode === "official" ? mode : "corrected",
  };
}
