/** Starts the WebAssembly module, once. */

import instantiate from "../generated/bindings.js";
import { bytewright } from "./commands.js";
import type { Bytewright } from "./types/bytewright.js";
import type { WasmSource } from "./types/options.js";

/** Gives the module that lies beside this script. Each build injects its own from `locate/`. */
declare function locateWasm(): WasmSource | Promise<WasmSource>;

let loading: Promise<Bytewright> | undefined;

/**
 * Loads the toolchain. Later calls give the same one.
 *
 * @param wasm Needed only where a bundler has moved `bytewright.wasm` away from this script.
 */
export function load(wasm?: WasmSource): Promise<Bytewright> {
  loading ??= start(wasm).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function start(wasm?: WasmSource): Promise<Bytewright> {
  await instantiate({ module_or_path: wasm ?? locateWasm() });
  return bytewright;
}
