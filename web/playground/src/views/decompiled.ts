/** The decompiled source and its verdict. */

import type { DecompileReport, Verdict } from "#bytewright";
import { byId } from "../dom.js";
import { TextPane } from "../editors/text-pane.js";

const VERDICTS: Record<Verdict, [tone: string, text: string]> = {
  identical: ["good", "Recompiles to identical bytes"],
  "identical-with-compat": ["good", "Recompiles to identical bytes with --compat"],
  "identical-with-official": ["good", "Recompiles to identical bytes with --official"],
  "not-identical": ["warning", "Does not recompile to identical bytes"],
};

const pane = new TextPane("decompiled-text", "Decompiled source");

export function showDecompiled(report: DecompileReport): void {
  const [tone, text] = verdictOf(report);
  const verdict = byId("verdict");
  verdict.className = `verdict ${tone}`;
  verdict.textContent = text;
  byId("edit-decompiled").hidden = report.text === undefined;
  pane.setLanguage(report.format);
  pane.setText(report.text ?? "");
}

function verdictOf({
  verdict,
  complete,
  diagnostics,
}: DecompileReport): [tone: string, text: string] {
  if (!verdict) return ["error", `Cannot be decompiled: ${diagnostics[0]?.message ?? ""}`];
  return complete ? VERDICTS[verdict] : ["error", "Some code could only be kept as assembly"];
}
