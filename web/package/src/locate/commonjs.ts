import { readFile } from "node:fs/promises";
import { join } from "node:path";

export function locateWasm(): Promise<Uint8Array> {
  return readFile(join(__dirname, "bytewright.wasm"));
}
