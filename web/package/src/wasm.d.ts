/** esbuild gives the bytes of an imported module. */
declare module "*.wasm" {
  const bytes: Uint8Array;
  export default bytes;
}
