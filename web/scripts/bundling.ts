/** What every bundle of the package's source has in common. */

import type { BuildOptions } from "esbuild";
import { join } from "node:path";
import { PACKAGE } from "./paths.js";

/** Options for a bundle that finds the WebAssembly module by `package/src/locate/NAME.ts`. */
export function bundleWith(locator: "browser" | "node" | "commonjs" | "embedded"): BuildOptions {
  return {
    bundle: true,
    target: "es2022",
    inject: [join(PACKAGE, "src/locate", `${locator}.ts`)],
    loader: { ".wasm": "binary" },
  };
}
