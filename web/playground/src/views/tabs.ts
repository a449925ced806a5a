/** The tabs of the output, with the keys that tabs usually have. */

import { byId } from "../dom.js";
import type { View } from "../worker/analyse.js";

const tabs = [...document.querySelectorAll<HTMLElement>("[role=tab]")];

export function onTab(choose: (view: View) => void): void {
  for (const tab of tabs) {
    tab.addEventListener("click", () => choose(viewOf(tab)));
    tab.addEventListener("keydown", (event) => {
      const shown = tabs.filter(({ hidden }) => !hidden);
      const here = shown.indexOf(tab);
      const index = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: -1 }[event.key];
      if (index === undefined) return;
      event.preventDefault();
      const next = shown.at(index % shown.length);
      next?.focus();
      next?.click();
    });
  }
}

export function showTab(view: View): void {
  for (const tab of tabs) {
    const selected = viewOf(tab) === view;
    tab.ariaSelected = String(selected);
    tab.tabIndex = selected ? 0 : -1;
    byId(viewOf(tab)).hidden = !selected;
  }
}

function viewOf(tab: HTMLElement): View {
  return tab.getAttribute("aria-controls") as View;
}
