/** The menus of the header. As popovers, they get Escape and their tab order from the browser. */

import { followArrows } from "./arrows.js";
import { button, byId, element } from "./dom.js";

export interface MenuItem {
  title: string;
  detail: string;
  /** Without one, the item is disabled. */
  action?: () => void;
}

/** Fills a menu with `items` each time that it opens. */
export function setUpMenu(id: string, items: () => MenuItem[]): void {
  const menu = byId(id);
  const opener = byId(`${id}-button`);
  const entry = ({ title, detail, action }: MenuItem) => {
    const choose = () => {
      menu.hidePopover();
      action?.();
    };
    const made = button("", choose, element("span", "", title), element("span", "hint", detail));
    made.disabled = !action;
    return made;
  };
  menu.addEventListener("beforetoggle", ({ newState }) => {
    if (newState !== "open") return;
    const { bottom, left } = opener.getBoundingClientRect();
    menu.style.setProperty("--top", `${bottom + 6}px`);
    menu.style.setProperty("--left", `${left}px`);
    menu.replaceChildren(...items().map(entry));
  });
  followArrows(menu);
  opener.addEventListener("keydown", (event) => {
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    menu.togglePopover(true);
    const enabled = [...menu.querySelectorAll<HTMLElement>("button:enabled")];
    enabled.at(event.key === "ArrowDown" ? 0 : -1)?.focus();
  });
}
