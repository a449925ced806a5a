/** The control-flow graph of one function, or of all. */

import { byId, element } from "../dom.js";
import type { Drawing } from "../worker/analyse.js";

/** In characters. Browsers lay out a drawing on the page's thread, which stands still meanwhile. */
const LARGEST_DRAWING = 400_000;
const TOO_LARGE = "This graph is too large to show. Choose a smaller part, or download it.";

const chooser = byId("function", HTMLSelectElement);
// As an image, the drawing can run no script whatever is in it.
const picture = element("img", "");
let shown: string | undefined;

export function onFunction(choose: (name: string) => void): void {
  chooser.addEventListener("change", () => choose(chooser.value));
}

export function showGraph(functions: string[], { drawn, svg }: Drawing): void {
  chooser.replaceChildren(new Option("All functions", ""));
  for (const name of functions) chooser.add(new Option(name, name));
  chooser.value = drawn;
  picture.alt = `Control flow of ${drawn || "all functions"}`;
  if (svg === shown) return;
  shown = svg;
  URL.revokeObjectURL(picture.src);
  if (svg === undefined || svg.length > LARGEST_DRAWING) {
    byId("canvas").replaceChildren(element("p", "note", svg ? TOO_LARGE : "There is no graph."));
    return;
  }
  picture.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  byId("canvas").replaceChildren(picture);
}
