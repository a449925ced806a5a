/** Tells assistive technology when the page is about to change. */

import { attempt } from "./toast.js";

let unfinished = 0;

/** As `attempt`, and the page counts as busy until the work is done. */
export function busyWith(work: Promise<unknown>): void {
  unfinished++;
  document.body.ariaBusy = "true";
  attempt(work.finally(() => (document.body.ariaBusy = String(--unfinished > 0))));
}
