/** The control-flow graph of one function, or of all. */

import { byId, element } from "../dom.js";

const chooser = byId("function", HTMLSelectElement);
// As an image, the drawing can run no script whatever is in it.
const picture = element("img", "");
let shown = "";

export function onFunction(choose: (name: string) => void): void {
  chooser.addEventListener("change", () => choose(chooser.value));
}

export function showGraph(
  functions: string[],
  { drawn, svg }: { drawn: string; svg: string },
): void {
  chooser.replaceChildren(new Option("All functions", ""));
  for (const name of functions) chooser.add(new Option(name, name));
  chooser.value = drawn;
  picture.alt = `Control flow of ${drawn || "all functions"}`;
  if (svg === shown) return;
  shown = svg;
  URL.revokeObjectURL(picture.src);
  picture.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));

  byId("canvas").append(picture);
}
