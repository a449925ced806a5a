/** The editor for source and assembly, with underlined diagnostics. */

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { Diagnostic } from "#bytewright";
import { explanation } from "../views/problems.js";
import { TextPane } from "./text-pane.js";

export class SourceEditor extends TextPane {
  constructor(id: string, onEdit: (text: string) => void) {
    super(id, "Source", [
      lineNumbers(),
      history(),
      bracketMatching(),
      closeBrackets(),
      keymap.of([...closeBracketsKeymap, ...historyKeymap, { key: "F8", run: nextDiagnostic }]),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) onEdit(state.doc.toString());
      }),
    ]);
  }

  /**
   * Replaces the text, as one step that Undo takes back.
   * @returns the text as the editor holds it, with LF line ends.
   */
  load(text: string): string {
    const undoable = Transaction.addToHistory.of(this.view.state.doc.length > 0);
    this.underline([]);
    this.replace(text, { annotations: [isolateHistory.of("full"), undoable] });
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
