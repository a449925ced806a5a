/** Finds a place again after a text was formatted. */

const isBlank = (character = "") => /\s/.test(character);

/** The place in `after` that has as many visible characters before it as `place` has in `before`. */
export function counterpart(before: string, after: string, place: number): number {
  const passed = before.slice(0, place);
  let at = 0;
  for (let visible = passed.replace(/\s/g, "").length; visible > 0 && at < after.length; at++)
    if (!isBlank(after[at])) visible--;

  // Among blanks, it keeps to its line and to the word that it was in front of.
  const blanks = passed.slice(passed.trimEnd().length);
  if (blanks === "" && place > 0) return at;
  const gap = after.slice(at, after.length - after.slice(at).trimStart().length);
  if (!isBlank(before[place])) return at + gap.length;
  const lines = gap.split("\n").slice(0, blanks.split("\n").length);
  return at + lines.join("\n").length;
}
