/** Keeps the WebAssembly instance sound: frees what a call made, and starts anew when it must. */

import * as wasm from "../generated/bindings.js";

/** Hands over an object in WebAssembly's memory, to be freed when the call ends. */
export type Own = <T extends { free(): void }>(handle: T) => T;

/** An instance's memory never shrinks, so one that has grown past this is replaced. */
const MOST_MEMORY_KEPT = 512 << 20;

/** Set by a call that was cut short, which leaves stack and heap in an unknown state. */
let mustRestart = false;

/** What the present instance has made for `lasting`. The garbage collector frees these. */
let made = new WeakMap<() => unknown, unknown>();

export function call<T>(work: (own: Own) => T): T {
  restartIfNeeded();
  // Engines differ in what they throw when memory or stack runs out, so any error counts.
  mustRestart = true;
  try {
    const handles: { free(): void }[] = [];
    const result = work((handle) => {
      handles.push(handle);
      return handle;
    });
    for (const handle of handles) handle.free();
    const memory = wasm.instanceMemory() as WebAssembly.Memory;
    mustRestart = memory.buffer.byteLength > MOST_MEMORY_KEPT;
    return result;
  } finally {
    // Not at once, as the caller's stack may be used up.
    if (mustRestart) queueMicrotask(restartIfNeeded);
  }
}

/** An object in WebAssembly's memory that outlives calls. It is made once in each instance. */
export function lasting<T>(make: () => T): T {
  if (!made.has(make)) made.set(make, make());
  return made.get(make) as T;
}

function restartIfNeeded(): void {
  if (!mustRestart) return;
  wasm.__wbg_reset_state();
  made = new WeakMap();
  mustRestart = false;
}
