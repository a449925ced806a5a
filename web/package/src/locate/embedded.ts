import wasm from "../../generated/bindings_bg.wasm";

/** For a script that must work alone, as the original's did. */
export function locateWasm(): Uint8Array {
  return wasm;
}
