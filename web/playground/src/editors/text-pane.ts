/** Highlighted text whose lines can be selected and lit. It is read-only unless it is extended. */

import { defaultKeymap } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, drawSelection, highlightSpecialChars, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { byId } from "../dom.js";
import { LANGUAGES, type LanguageName } from "./languages.js";
import { lineMarks } from "./line-marks.js";

const lit = lineMarks("cm-lit");
const differing = lineMarks("cm-differs");

export class TextPane {
  /** Called when the user moves the cursor or the selection. */
  onSelect?: () => void;

  protected readonly view: EditorView;
  private readonly language = new Compartment();
  private readonly extensions: Extension;

  constructor(id: string, label: string, extension: Extension = EditorState.readOnly.of(true)) {
    this.extensions = [
      extension,
      this.language.of([]),
      lit.field,
      differing.field,
      drawSelection(),
      highlightSpecialChars(),
      syntaxHighlighting(classHighlighter),
      // Tab is left unbound, so that it always moves on to the next control.
      keymap.of([...defaultKeymap, ...searchKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ transactions }) => {
        if (transactions.some((transaction) => transaction.isUserEvent("select")))
          this.onSelect?.();
      }),
    ];
    this.view = new EditorView({ parent: byId(id), state: this.stateWith("") });
  }

  /** Shows `text` in place of the old, scrolled as far as that was. */
  setText(text: string): void {
    const { state } = this.view;
    if (text === state.doc.toString()) return;
    const place = this.view.scrollSnapshot();
    const changes = { from: 0, to: state.doc.length, insert: text };
    // Given this as an edit, a view that is out of sight would lay out every line of it.
    this.view.setState(state.update({ changes, selection: { anchor: 0 } }).state);
    this.view.dispatch({ effects: place });
  }

  setLanguage(name: LanguageName): void {
    if (this.language.get(this.view.state) === LANGUAGES[name]) return;
    this.view.dispatch({ effects: this.language.reconfigure(LANGUAGES[name]) });
  }

  get hasFocus(): boolean {
    return this.view.hasFocus;
  }

  /** The first and the last line of the selection. */
  selectedLines(): [number, number] {
    const { doc, selection } = this.view.state;
    const { from, to } = selection.main;
    // A selection that ends at the start of a line does not include that line.
    return [doc.lineAt(from).number, doc.lineAt(Math.max(from, to - 1)).number];
  }

  light(lines: number[]): void {
    this.view.dispatch({ effects: lit.set.of(lines) });
  }

  /** Marks the lines on which the two modes differ. */
  markDiffering(lines: number[]): void {
    this.view.dispatch({ effects: differing.set.of(lines) });
  }

  /** Scrolls this pane, but never the page, so that a line is in sight. */
  reveal(line: number): void {
    const { scrollDOM: scroller } = this.view;
    // By the next frame, the view has measured any new text and restored its place in it.
    requestAnimationFrame(() => {
      const { top } = this.view.lineBlockAt(this.lineStart(line));
      const depth = (top - scroller.scrollTop) / scroller.clientHeight;
      if (depth < 0 || depth > 0.7) scroller.scrollTop = top - scroller.clientHeight / 4;
    });
  }

  /** Puts the cursor on a line, as if the user had. */
  selectLine(line: number): void {
    this.select(this.lineStart(line));
  }

  select(from: number, to = from): void {
    const clamp = (position: number) => Math.min(position, this.view.state.doc.length);
    const effects = EditorView.scrollIntoView(clamp(from), { y: "center" });
    this.view.dispatch({
      selection: { anchor: clamp(from), head: clamp(to) },
      effects,
      userEvent: "select",
    });
    this.view.focus();
  }

  protected stateWith(text: string): EditorState {
    return EditorState.create({ doc: text, extensions: this.extensions });
  }

  private lineStart(line: number): number {
    const { doc } = this.view.state;
    return doc.line(Math.min(line, doc.lines)).from;
  }
}
