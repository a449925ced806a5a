/** What the reference compiler does differently, line by line. */

import type { Mode } from "#bytewright";
import { button, byId, counted, element, message } from "../dom.js";
import type { Difference, Differences } from "../worker/differences.js";

const MOST_LINES = 100;
const MOST_CHANGED_INSTRUCTIONS = 24;
/** How many unchanged instructions stand before and after a change. */
const CONTEXT = 2;

export function showDifferenceCount(differences?: Differences): void {
  const total = differences ? differences.lines.length + Number(differences.partsDiffer) : 0;
  const count = byId("difference-count");
  count.textContent = String(total);
  count.hidden = total === 0;
}

export function showDifferences(
  differences: Differences,
  mode: Mode,
  goTo: (line: number) => void,
): void {
  const scope =
    mode === "official"
      ? "This view compares --compat with the default mode, and leaves --official out. "
      : "";
  byId("difference-summary").textContent = scope + summary(differences);
  const gravestFirst = differences.lines.toSorted((a, b) => Number(a.isLeak) - Number(b.isLeak));
  const cards = gravestFirst.slice(0, MOST_LINES).map((difference) => card(difference, goTo));
  byId("difference-list").replaceChildren(...cards);
}

function summary({ lines, partsDiffer, bytesDiffer }: Differences): string {
  const sentences = [
    partsDiffer &&
      "--compat compiles the whole text, with the server half and any GS1. The default mode takes only the client's GS2.",
    lines.length > 0 &&
      `The default mode corrects the reference compiler on ${counted(lines.length, "line")}.`,
    lines.length > MOST_LINES && `The first ${MOST_LINES} are shown.`,
  ];
  const otherwise = bytesDiffer
    ? "The modes give this script different bytes, though no one line is the cause."
    : "Both modes give this script the same code.";
  return sentences.filter(Boolean).join(" ") || otherwise;
}

function card(difference: Difference, goTo: (line: number) => void): HTMLElement {
  const { line, source, compat, corrected } = difference;
  const messages = difference.isLeak ? ["this leaves a value on the stack"] : difference.messages;
  const heading = [
    element("span", "hint", `Line ${line}`),
    element("code", "", source.slice(0, 200)),
  ];
  const made = element(
    "li",
    "",
    button("", () => goTo(line), ...heading),
  );
  made.append(...messages.map((text) => element("p", "message", ...message(text))));

  const start = sharedLength(compat, corrected);
  const end = sharedLength(compat.slice(start).reverse(), corrected.slice(start).reverse());
  if (start < Math.max(compat.length, corrected.length)) {
    const side = (tone: string, title: string, code: string[]) =>
      element(
        "div",
        `side ${tone}`,
        element("h3", "", title),
        ...excerpt(code, start, code.length - end),
      );
    made.append(
      element(
        "div",
        "sides",
        side("error", "Reference (--compat)", compat),
        side("good", "Default", corrected),
      ),
    );
  }
  return made;
}

/** The changed instructions from `start` up to `end`, in their context. */
function excerpt(code: string[], start: number, end: number): HTMLElement[] {
  const changed = code.slice(start, end);
  if (changed.length > MOST_CHANGED_INSTRUCTIONS)
    changed.splice(MOST_CHANGED_INSTRUCTIONS, Infinity, "…");
  return [
    ...code.slice(Math.max(0, start - CONTEXT), start).map((text) => element("code", "", text)),
    ...changed.map((text) => element("mark", "", text)),
    ...code.slice(end, end + CONTEXT).map((text) => element("code", "", text)),
  ];
}

function sharedLength(left: string[], right: string[]): number {
  const index = left.findIndex((text, index) => text !== right[index]);
  return index < 0 ? left.length : index;
}
