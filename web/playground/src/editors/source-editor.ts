/** The editor for source and assembly, with underlined diagnostics. */

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import type { EditorState, StateEffect } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { Diagnostic } from "#bytewright";
import { explanation } from "../views/problems.js";
import { counterpart } from "./counterpart.js";
import { TextPane } from "./text-pane.js";

export class SourceEditor extends TextPane {
  /** Of each document that has been left: its text, cursor and history, and how far it was scrolled. */
  private readonly left = new WeakMap<object, [EditorState, StateEffect<unknown>]>();
  private doc: object = {};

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
    // The list of problems takes its room from the editor, as a phone's keyboard does.
    new ResizeObserver(() => {
      if (this.hasFocus) this.view.dispatch({ scrollIntoView: true });
    }).observe(this.view.scrollDOM);
  }

  /** Shows a document as it was left, or at its first showing with `text` and no history. */
  open(doc: object, text: string): void {
    this.left.set(this.doc, [this.view.state, this.view.scrollSnapshot()]);
    this.doc = doc;
    const [state, place] = this.left.get(doc) ?? [this.stateWith(text)];
    this.view.setState(state);
    if (place) this.view.dispatch({ effects: place });
    else this.view.scrollDOM.scrollTo(0, 0);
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

  /** Puts the formatted text in place, as one step of the history. */
  reformat(text: string): void {
    const { doc, selection } = this.view.state;
    const moved = (place: number) => counterpart(doc.toString(), text, place);
    const [anchor, head] = [moved(selection.main.anchor), moved(selection.main.head)];
    // The cursor's line stays at its height, unless it was out of sight.
    const { top, height } = this.view.scrollDOM.getBoundingClientRect();
    const depth = (this.view.coordsAtPos(selection.main.head)?.top ?? -1) - top;
    const yMargin = depth >= 0 && depth < height ? depth : height / 3;
    this.view.dispatch({
      changes: { from: 0, to: doc.length, insert: text },
      selection: { anchor, head },
      effects: EditorView.scrollIntoView(head, { y: "start", yMargin }),
      annotations: isolateHistory.of("full"),
    });
    this.view.focus();
  }

  apply({ range, replacement }: NonNullable<Diagnostic["fix"]>): void {
    const from = range.start.utf16;
    this.view.dispatch({ changes: { from, to: range.end.utf16, insert: replacement } });
    this.select(from + replacement.length);
  }
}
