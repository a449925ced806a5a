/** Light and dark. The page follows the system until the user chooses. */

import { byId } from "./dom.js";
import { recall, remember } from "./storage.js";

const KEY = "bytewright.theme";

export function setUpTheme(): void {
  const { dataset } = document.documentElement;
  const chosen = recall(KEY);
  if (chosen) dataset.theme = chosen;
  byId("theme").addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    dataset.theme = (dataset.theme ?? system) === "dark" ? "light" : "dark";
    remember(KEY, dataset.theme);
  });
}
