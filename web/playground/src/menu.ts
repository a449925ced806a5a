/** The menus of the header. As popovers, they get Escape and their tab order from the browser. */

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
    const opener = menu.previousElementSibling?.getBoundingClientRect();
    if (newState !== "open" || !opener) return;
    menu.style.setProperty("--top", `${opener.bottom + 6}px`);
    menu.style.setProperty("--left", `${opener.left}px`);
    menu.replaceChildren(...items().map(entry));
  });
}
