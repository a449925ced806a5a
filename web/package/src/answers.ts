/** What comes back from the module, or stands in for that. */

import type * as wasm from "../generated/bindings.js";
import type { Diagnostic, Report } from "./types/reports.js";

export type Bytes = Uint8Array<ArrayBuffer>;

export function read<R>(answer: wasm.Answer): [R, Bytes[]] {
  const attachments: Bytes[] = [];
  for (let next; (next = answer.nextAttachment());) attachments.push(next as Bytes);
  return [JSON.parse(answer.json() as string) as R, attachments];
}

/** The report on work that the JavaScript engine cut short. */
export function aborted(cause: unknown): Omit<Report, "format" | "kind"> {
  const diagnostic: Diagnostic = {
    severity: "error",
    code: "aborted",
    message: `the work was cut short: ${String(cause)}`,
    help: "WebAssembly has 4 GiB of memory and a string holds about 500 MB; the `bytewright` program has neither limit",
    range: null,
    offset: null,
    instruction: null,
    function: null,
    related: null,
    fix: null,
  };
  return { ok: false, errors: 1, warnings: 0, omitted: 0, diagnostics: [diagnostic] };
}
