/** Short messages at the foot of the page. */

import { byId } from "./dom.js";

const SECONDS_SHOWN = 6;
let timer: number | undefined;

export function toast(text: string): void {
  const box = byId("toast");
  box.textContent = text;
  clearTimeout(timer);
  timer = window.setTimeout(() => (box.textContent = ""), SECONDS_SHOWN * 1000);
}

/** Lets work go on in the background, and tells the user if it fails. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: unknown) => toast(reason(error)));
}

export function reason(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
