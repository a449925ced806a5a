/** The editor for source and assembly, with underlined diagnostics. */

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { history, historyKeymap, invertedEffects, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { StateEffect, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { Diagnostic } from "#bytewright";
import type { Script } from "../script.js";
import { explanation } from "../views/problems.js";
import { TextPane } from "./text-pane.js";

/** All that is known of a script besides its text. */
export type Label = Omit<Script, "content">;

/** Goes with the loading of a file, so that Undo brings the old name back with the old text. */
const relabel = StateEffect.define<{ from: Label; to: Label }>();

function relabelling({ effects }: Transaction): { from: Label; to: Label }[] {
  return effects.flatMap((effect) => (effect.is(relabel) ? [effect.value] : []));
}

export class SourceEditor extends TextPane {
  constructor(id: string, onEdit: (change: Partial<Script>) => void) {
    super(id, "Source", [
      lineNumbers(),
      history(),
      invertedEffects.of((edit) =>
        relabelling(edit).map(({ from, to }) => relabel.of({ from: to, to: from })),
      ),
      bracketMatching(),
      closeBrackets(),
      keymap.of([...closeBracketsKeymap, ...historyKeymap, { key: "F8", run: nextDiagnostic }]),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        const label = transactions.flatMap(relabelling).at(-1)?.to;
        if (docChanged) onEdit({ ...label, content: state.doc.toString() });
      }),
    ]);
  }

  /**
   * Replaces the text, as one step that Undo takes back.
   * @returns the text as the editor holds it, with LF line ends.
   */
  load(text: string, from: Label, to: Label): string {
    const undoable = Transaction.addToHistory.of(this.view.state.doc.length > 0);
    this.underline([]);
    this.replace(text, {
      effects: relabel.of({ from, to }),
      annotations: [isolateHistory.of("full"), undoable],
    });
    this.view.scrollDOM.scrollTo(0, 0);
    return this.view.state.doc.toString();
  }

  underline(diagnostics: Diagnostic[]): void {
    const clamp = (position: number) => Math.min(position, this.view.state.doc.length);
    const marks = diagnostics.flatMap((diagnostic) => {
      const { range, severity, message } = diagnostic;
      if (!range) return [];
      const [from, to] = [clamp(range.start.utf16), clamp(range.end.utf16)];
      return { from, to, severity, message, renderMessage: () => explanation(diagnostic) };
    });
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  apply({ range, replacement }: NonNullable<Diagnostic["fix"]>): void {
    const from = range.start.utf16;
    this.view.dispatch({ changes: { from, to: range.end.utf16, insert: replacement } });
    this.select(from + replacement.length);
  }
}
