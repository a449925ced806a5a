/** The tabs of the output, with the keys that tabs usually have. */

import { followArrows } from "../arrows.js";
import { byId } from "../dom.js";
import type { View } from "../worker/analyse.js";

const tabs = [...document.querySelectorAll<HTMLElement>("[role=tab]")];

export function onTab(choose: (view: View) => void): void {
  for (const tab of tabs) tab.addEventListener("click", () => choose(viewOf(tab)));
  followArrows(byId("tabs"), (tab) => tab.click());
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
