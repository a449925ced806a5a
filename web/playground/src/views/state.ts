/** The controls, notes and status line around the panes. */

import { byId, counted } from "../dom.js";
import { encodingNotice } from "../encoding.js";
import { type Script, isText } from "../script.js";
import type { Analysis, Job } from "../worker/analyse.js";
import { showDifferenceCount } from "./differences.js";
import { showTab } from "./tabs.js";

const LACKS_FOLDER =
  "The rest of its mod is not stored here, so this script is compiled alone. Open the same files again.";

export function showChoices({ script, mode, view }: Job): void {
  const format = byId("format", HTMLSelectElement);
  byId("file-name").textContent = script.name;
  byId("editor").hidden = format.hidden = !isText(script);
  byId("hex").hidden = isText(script);
  format.value = script.format;
  for (const radio of byId("mode").querySelectorAll("input")) radio.checked = radio.value === mode;
  showTab(view);
}

/** Says how large the output is, or why there is none. */
export function showState(script: Script, analysis: Analysis): void {
  const { output, outdated, npc, npcs = [], lacksFolder } = analysis;
  const inputNotes = [lacksFolder && LACKS_FOLDER, isText(script) && encodingNotice(script)];
  showNote("input-note", inputNotes.filter(Boolean).join(" "));
  showNote("output-note", output ? "" : whyNoOutput(analysis));
  byId("output").classList.toggle("stale", !output);
  byId("output").classList.toggle("empty", !output && !outdated);

  const sizes = output && [
    counted(output.bytecode.length, "byte"),
    counted(output.listingLines.length, "instruction"),
    counted(output.functions.length, "function"),
  ];
  byId("status").textContent = sizes?.join(" · ") ?? "No bytecode";
  const chooser = byId("npc", HTMLSelectElement);
  chooser.hidden = npc === undefined;
  chooser.replaceChildren(...npcs.map((npc) => new Option(`NPC ${npc}`, String(npc))));
  chooser.value = String(npc);
  showDifferenceCount(output?.differences);
}

function whyNoOutput({ report, outdated }: Analysis): string {
  if (outdated) return "Out of date: this is the output of the last text without errors.";
  if (report.kind === "bytecode") return "This file cannot be read as bytecode.";
  return report.ok
    ? "This file holds no script to compile."
    : "There is no output until the errors are mended.";
}

function showNote(id: string, text: string): void {
  byId(id).textContent = text;
  byId(id).hidden = !text;
}
