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

  constructor(id: string, label: string, extension: Extension = EditorState.readOnly.of(true)) {
    this.view = new EditorView({
      parent: byId(id),
      extensions: [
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
      ],
    });
  }

  /** Shows `text`, replacing only the part that differs so that the view stays where it is. */
  setText(text: string): void {
    const old = this.view.state.doc.toString();
    const shorter = Math.min(old.length, text.length);
    let [start, end] = [0, 0];
    while (start < shorter && old[start] === text[start]) start++;
    while (end < shorter - start && old.at(-1 - end) === text.at(-1 - end)) end++;
    const { scrollTop } = this.view.scrollDOM;
    this.view.dispatch({
      changes: { from: start, to: old.length - end, insert: text.slice(start, text.length - end) },
    });
    this.view.scrollDOM.scrollTop = scrollTop;
  }

  setLanguage(name: LanguageName): void {
    if (this.language.get(this.view.state) === LANGUAGES[name]) return;
    this.view.dispatch({ effects: this.language.reconfigure(LANGUAGES[name]) });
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
    const { top } = this.view.lineBlockAt(this.lineStart(line));
    const inSight =
      top >= scroller.scrollTop && top < scroller.scrollTop + scroller.clientHeight * 0.8;
    if (!inSight) scroller.scrollTop = top - scroller.clientHeight / 3;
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

  private lineStart(line: number): number {
    const { doc } = this.view.state;
    return doc.line(Math.min(line, doc.lines)).from;
  }
}
