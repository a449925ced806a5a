/** The list of errors and warnings under the input. */

import type { Diagnostic, Report } from "#bytewright";
import { button, byId, counted, element, message } from "../dom.js";

const REWORDINGS = [
  ["name it with `--defines`", "open it together with this file"],
  ["`check` on DEFINE.TXT shows", "open DEFINE.TXT to see"],
] as const;

/** A flag other than the page's own `--compat` and `--official`, or a command. */
const COMMAND_LINE =
  /`(?:--(?!compat`|official`)[a-z]{3}|bytewright |(?:asm|disasm|compile|decompile|check|extract|pack)`)/;

export interface ProblemActions {
  show: (diagnostic: Diagnostic) => void;
  fix: (fix: NonNullable<Diagnostic["fix"]>) => void;
}

export function showProblems(
  { errors, warnings, omitted, diagnostics }: Report,
  actions: ProblemActions,
): void {
  const counts = [
    errors > 0 && counted(errors, "error"),
    warnings > 0 && counted(warnings, "warning"),
    omitted > 0 && `the first ${diagnostics.length} shown`,
  ];
  const summary = byId("problem-summary");
  summary.textContent = counts.filter(Boolean).join(", ") || "No problems";
  summary.className = errors > 0 ? "error" : warnings > 0 ? "warning" : "good";
  byId("problem-list").replaceChildren(
    ...diagnostics.map((diagnostic) => item(diagnostic, actions)),
  );
}

function item(diagnostic: Diagnostic, actions: ProblemActions): HTMLElement {
  const { severity, fix } = diagnostic;
  const finding = button(
    "finding",
    () => actions.show(diagnostic),
    element("span", "place", place(diagnostic)),
    explanation(diagnostic),
  );
  finding.title = severity;
  return element("li", severity, finding, fix ? button("fix", () => actions.fix(fix), "Fix") : "");
}

/** The wording of a diagnostic, for this list and for the editor's tooltips. */
export function explanation({ code, message: text, help }: Diagnostic): HTMLElement {
  const made = element(
    "span",
    "message",
    ...message(text),
    " ",
    element("span", "code-name", code),
  );
  // The advice on the reference's defects is about a command-line flag; here it is a switch.
  if (help && !code.startsWith("compat-"))
    made.append(element("span", "hint", ...message(advice(help))));
  return made;
}

/** The library's advice is for the command line, whose flags and commands the page lacks. */
function advice(help: string): string {
  const reworded = REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), help);
  return COMMAND_LINE.test(reworded) ? `with the bytewright program: ${reworded}` : reworded;
}

function place({ range, offset, instruction, function: name }: Diagnostic): string {
  if (range?.start.npc) return `NPC ${range.start.npc}, ${range.start.line}:${range.start.column}`;
  if (range) return `${range.start.line}:${range.start.column}`;
  if (instruction !== null) return `${name ?? "top level"} #${instruction}`;
  return offset === null ? "file" : `byte ${offset}`;
}
