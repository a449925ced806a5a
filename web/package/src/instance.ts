/** Keeps the WebAssembly instance sound: frees what a call made, and starts anew after a trap. */

import * as wasm from "../generated/bindings.js";
import type { Mod } from "./types/options.js";

/** Hands over an object in WebAssembly's memory, to be freed when the call ends. */
export type Own = <T extends { free(): void }>(handle: T) => T;

/** Whether a call was cut short, which leaves the instance's stack and heap in an unknown state. */
let broken = false;

/** How to make each mod, and the mods made in this instance. The garbage collector frees them. */
const modRecipes = new WeakMap<Mod, () => wasm.Mod>();
let modHandles = new WeakMap<Mod, wasm.Mod>();

export function call<T>(work: (own: Own) => T): T {
  if (broken) {
    wasm.__wbg_reset_state();
    modHandles = new WeakMap();
    broken = false;
  }
  const handles: { free(): void }[] = [];
  try {
    return work((handle) => {
      handles.push(handle);
      return handle;
    });
  } catch (error) {
    // Engines differ in what they throw when memory or stack runs out, so any error counts.
    broken = true;
    handles.length = 0;
    throw error;
  } finally {
    for (const handle of handles) handle.free();
  }
}

export function defineMod(recipe: () => wasm.Mod): Mod {
  const mod: Mod = { [Symbol.toStringTag]: "Mod" };
  modRecipes.set(mod, recipe);
  call(() => modHandle(mod));
  return mod;
}

export function modHandle(mod: Mod): wasm.Mod {
  const handle = modHandles.get(mod) ?? modRecipes.get(mod)?.();
  if (!handle) throw new TypeError("`mod` must come from createMod");
  modHandles.set(mod, handle);
  return handle;
}
