import { readFile } from "node:fs/promises";

export function locateWasm(): Promise<Uint8Array> {
  return readFile(new URL("./bytewright.wasm", import.meta.url));
}
