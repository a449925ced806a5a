/** Starts the WebAssembly module, once. */

import { XzReadableStream } from "xz-decompress";
import instantiate from "../generated/bindings.js";
// Inside the script, the module needs no request, no path and no help from a bundler.
import compressed from "../generated/module.wasm.xz";
import { bytewright } from "./commands.js";
import type { Bytewright } from "./types/bytewright.js";

let loading: Promise<Bytewright> | undefined;

/** Loads the toolchain. Later calls give the same one. */
export function load(): Promise<Bytewright> {
  return (loading ??= start());
}

async function start(): Promise<Bytewright> {
  await instantiate({ module_or_path: await decompress(compressed) });
  return bytewright;
}

/** A `Response` could gather the chunks, but in Node it starts a whole HTTP client. */
async function decompress(bytes: Uint8Array<ArrayBuffer>): Promise<ArrayBuffer> {
  const reader = new XzReadableStream(new Blob([bytes]).stream()).getReader();
  const chunks: BlobPart[] = [];
  for (let next; !(next = await reader.read()).done;) chunks.push(next.value as BlobPart);
  return new Blob(chunks).arrayBuffer();
}
