/** Small helpers for the page. Text only ever enters it as text nodes, never as HTML. */

export function byId<T extends HTMLElement = HTMLElement>(id: string, type?: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page has no fitting #${id}`);
  return found as T;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(
  className: string,
  action: () => void,
  ...children: (Node | string)[]
): HTMLButtonElement {
  const made = element("button", className, ...children);
  made.addEventListener("click", action);
  return made;
}

/** A compiler's message, with the parts that it quotes in backticks set as code. */
export function message(text: string): (Node | string)[] {
  return text
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? element("code", "", part) : part));
}

/** Such as "1 error" or "1,200 bytes". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
