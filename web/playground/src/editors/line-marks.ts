/** Gives whole lines of an editor a class. */

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

export function lineMarks(className: string) {
  const mark = Decoration.line({ class: className });
  /** Replaces the marks. Lines are counted from 1. */
  const set = StateEffect.define<number[]>();
  const decorate = (text: Text, lines: number[]) => {
    const present = [...new Set(lines)].filter((line) => line >= 1 && line <= text.lines);
    return Decoration.set(
      present.map((line) => mark.range(text.line(line).from)),
      true,
    );
  };
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(marks, { effects, changes, newDoc }) {
      const lines = effects.find((effect) => effect.is(set))?.value;
      return lines ? decorate(newDoc, lines) : marks.map(changes);
    },
    provide: (field) => EditorView.decorations.from(field),
  });
  return { field, set };
}
