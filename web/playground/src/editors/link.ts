/** Lights the instructions of the selected input lines, and the input lines of selected instructions. */

import type { Output } from "../worker/analyse.js";
import type { TextPane } from "./text-pane.js";

/** A pane, and the line on which it shows each instruction. */
type End = [pane: TextPane, lines: Uint32Array];

/** Links the panes by `output`, or parts them if there is none. */
export function link(input: TextPane, listing: TextPane, output?: Output): void {
  const source: End = [input, output?.originLines ?? new Uint32Array()];
  const code: End = [listing, output?.listingLines ?? new Uint32Array()];
  input.onSelect = () => follow(source, code);
  listing.onSelect = () => follow(code, source);
  (listing.hasFocus ? listing : input).onSelect?.();
}

function follow([leader, ownLines]: End, [follower, otherLines]: End): void {
  const [first, last] = leader.selectedLines();
  const own: number[] = [];
  const other: number[] = [];
  ownLines.forEach((line, instruction) => {
    const counterpart = otherLines[instruction];
    if (line < first || line > last || !counterpart) return;
    own.push(line);
    other.push(counterpart);
  });
  leader.light(own);
  follower.light(other);
  if (other[0]) follower.reveal(other[0]);
}
