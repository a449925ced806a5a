/** Bundlers know this form, and copy the file that it names. */
export function locateWasm(): URL {
  return new URL("./bytewright.wasm", import.meta.url);
}
