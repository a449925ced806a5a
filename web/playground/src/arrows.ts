/** The arrow keys, Home and End in a row or a column of buttons. */

/** Has those keys move the focus among the enabled buttons in `group`, and tells `moved`. */
export function followArrows(group: HTMLElement, moved?: (to: HTMLElement) => void): void {
  group.addEventListener("keydown", (event) => {
    const buttons = [...group.querySelectorAll<HTMLElement>("button:enabled:not([hidden])")];
    const here = buttons.findIndex((button) => button === document.activeElement);
    const [back, on] = [here - 1, here + 1];
    const keys = {
      ArrowLeft: back,
      ArrowUp: back,
      ArrowRight: on,
      ArrowDown: on,
      Home: 0,
      End: -1,
    };
    const index = new Map(Object.entries(keys)).get(event.key);
    // With Alt, the arrows are the browser's Back and Forward.
    const next =
      index === undefined || event.altKey ? undefined : buttons.at(index % buttons.length);
    if (!next) return;
    event.preventDefault();
    next.focus();
    moved?.(next);
  });
}
