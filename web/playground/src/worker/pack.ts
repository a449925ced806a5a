/** Makes the game's archive of a folder and its edits. */

import type { Bytewright, Diagnostic, PackReport } from "#bytewright";
import { type Bytes, areEqual } from "../encoding.js";
import { type Script, encode } from "../script.js";
import type { Folder } from "./folder.js";

export interface Packed {
  /** Absent if there are errors. */
  bytes?: Bytes;
  /** What to tell the user. */
  summary: string;
}

/** An archive is the base of the `documents`; among loose files, they stand in for their namesakes. */
export function pack(bytewright: Bytewright, folder: Folder, documents: Script[]): Packed {
  const { opened, members } = folder;
  const files = documents.map((script) => [script.name, encode(script)] as const);
  // A source that was only looked at must not replace its bytecode, which may be patched.
  const edits = files.filter(([name, bytes]) => {
    const original = members.get(name);
    return !original || !areEqual(original, bytes);
  });
  const [base] = opened.size === 1 ? opened.values() : [];
  const report = bytewright.pack(Object.fromEntries(base ? edits : [...members, ...edits]), {
    base,
  });
  return { bytes: report.bytes, summary: summaryOf(report) };
}

function summaryOf({ ok, files, diagnostics }: PackReport): string {
  const severity = ok ? "warning" : "error";
  const told = (findings: Diagnostic[], name?: string) =>
    findings
      .filter((finding) => finding.severity === severity)
      .map(({ range, message }) => {
        const line = range ? `, line ${range.start.line}` : "";
        return name ? `${name}${line}: ${message}` : message;
      });
  const ofFiles = files.flatMap((file) => told(file.diagnostics, file.name));
  const [first, ...others] = [...ofFiles, ...told(diagnostics)];
  if (first === undefined) return "Packed. Put datafile.sdf in place of the game's own.";
  if (!ok) return `Not packed. ${first}.`;
  return others.length === 0
    ? `Packed, with a warning. ${first}.`
    : `Packed, with ${others.length + 1} warnings. The first: ${first}.`;
}
