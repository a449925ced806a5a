/** Starts the WebAssembly module, once. */

import instantiate from "../generated/bindings.js";
// Inside the script, the module needs no request, no path and no help from a bundler.
import compressed from "../generated/module.wasm.gz";
import { bytewright } from "./commands.js";
import type { Bytewright } from "./types/bytewright.js";

let loading: Promise<Bytewright> | undefined;

/** Loads the toolchain. Later calls give the same one. */
export function load(): Promise<Bytewright> {
  return (loading ??= start());
}

async function start(): Promise<Bytewright> {
  const module = new Blob([compressed]).stream().pipeThrough(new DecompressionStream("gzip"));
  await instantiate({ module_or_path: await new Response(module).arrayBuffer() });
  return bytewright;
}
