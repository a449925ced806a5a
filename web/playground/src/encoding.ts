/**
 * Text to and from bytes. The editor has one kind of line end and no encoding, so a text carries
 * those of its file, and the compiler gets the bytes that the command line would read.
 */

export type Bytes = Uint8Array<ArrayBuffer>;

/** Besides plain UTF-8. The two kinds of UTF-16 have a byte-order mark. */
export const ENCODINGS = ["latin1", "utf-8-bom", "utf-16le", "utf-16be"] as const;
/** Besides LF. */
export const LINE_ENDS = ["\r\n", "\r"] as const;

export interface Text {
  /** With LF line ends and no byte-order mark. */
  content: string;
  encoding?: (typeof ENCODINGS)[number];
  lineEnd?: (typeof LINE_ENDS)[number];
  /** Whether the file had bytes that these do not give back. */
  altered?: boolean;
}

const MARKS = [
  ["utf-8-bom", [0xef, 0xbb, 0xbf]],
  ["utf-16le", [0xff, 0xfe]],
  ["utf-16be", [0xfe, 0xff]],
] as const;

/** Reads text as the compiler does: UTF-16 by its byte-order mark, else UTF-8, else Latin-1. */
export function decode(bytes: Uint8Array): Text {
  const [raw, encoding] = characters(bytes);
  const firstEnd = /\r\n?|\n/.exec(raw)?.[0];
  const lineEnd = LINE_ENDS.find((end) => end === firstEnd);
  const text = { content: withLf(raw), encoding, lineEnd };
  return areEqual(encodeText(text), bytes) ? text : { ...text, altered: true };
}

function characters(bytes: Uint8Array): [string, Text["encoding"]] {
  const marked = MARKS.find(([, mark]) => mark.every((byte, at) => bytes[at] === byte))?.[0];
  if (marked && marked !== "utf-8-bom") return [new TextDecoder(marked).decode(bytes), marked];
  try {
    return [new TextDecoder("utf-8", { fatal: true }).decode(bytes), marked];
  } catch {
    return [toLatin1Text(bytes), "latin1"];
  }
}

export function encodeText(text: Text): Bytes {
  const { content, encoding, lineEnd = "\n" } = text;
  const raw = content.replaceAll("\n", lineEnd);
  if (encoding === "latin1" && !outgrowsLatin1(text)) return fromLatin1Text(raw);
  if (encoding === "utf-16le" || encoding === "utf-16be")
    return toUtf16(`\ufeff${raw}`, encoding === "utf-16le");
  return new TextEncoder().encode(encoding === "utf-8-bom" ? `\ufeff${raw}` : raw);
}

function toUtf16(text: string, isLittleEndian: boolean): Bytes {
  const units = new DataView(new ArrayBuffer(2 * text.length));
  for (let at = 0; at < text.length; at++)
    units.setUint16(2 * at, text.charCodeAt(at), isLittleEndian);
  return new Uint8Array(units.buffer);
}

/** The index in a text's `content` of a place that the compiler found in its bytes. */
export function indexInContent(text: Text, place: { utf16: number; line: number }): number {
  const mark = text.encoding === "utf-8-bom" ? 1 : 0;
  const returns = text.lineEnd === "\r\n" ? place.line - 1 : 0;
  return Math.max(0, place.utf16 - mark - returns);
}

/** Why the bytes of a text are not those of its file with the user's edits, if they are not. */
export function encodingNotice(text: Text): string | undefined {
  if (text.encoding === "latin1" && outgrowsLatin1(text))
    return "This Latin-1 file now has a character that Latin-1 lacks, so it is compiled and downloaded as UTF-8. That changes the bytes of every accented letter.";
  if (text.altered)
    return "The file had mixed line ends or broken characters, which the editor cannot keep. Downloads may differ from what the command line makes of the file.";
  return undefined;
}

function outgrowsLatin1({ content }: Text): boolean {
  return /[\u0100-\uffff]/.test(content);
}

export function withLf(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

export function areEqual(first: Uint8Array, second: Uint8Array): boolean {
  return first.length === second.length && first.every((byte, at) => byte === second[at]);
}

/** One character for each byte. A `TextDecoder` would give Windows-1252 instead. */
export function toLatin1Text(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
}

export function fromLatin1Text(text: string): Bytes {
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}
