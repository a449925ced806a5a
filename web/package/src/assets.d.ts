/** esbuild gives the contents of such a file. */
declare module "*.xz" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
