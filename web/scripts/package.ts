/** Builds the npm package in `dist/package`, and its tarball in `dist`. */

import { build } from "esbuild";
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { bundleWith } from "./bundling.js";
import { DIST, GENERATED, PACKAGE, PACKAGE_DIST, ROOT, TARGET, WEB } from "./paths.js";
import { npm, run } from "./run.js";

const TRIPLE = "wasm32-unknown-unknown";

rmSync(PACKAGE_DIST, { recursive: true, force: true });
mkdirSync(PACKAGE_DIST, { recursive: true });
generateBindings(compileModule());
await bundle();
copyFiles();
npm(
  [
    "exec",
    "--",
    "tsc",
    "-p",
    "package/tsconfig.types.json",
    "--outDir",
    join(PACKAGE_DIST, "types"),
  ],
  WEB,
);
const tarball = npm(["pack", "--silent", "--pack-destination", DIST], PACKAGE_DIST).trim();
console.log(`Built ${join(DIST, tarball)}`);

/** `WASM_RUSTC` names a compiler with the WebAssembly target, if the usual one lacks it. */
function compileModule(): string {
  const folder = join(TARGET, "wasm");
  const args = ["--locked", "--release", "-p", "bytewright-wasm", "--target", TRIPLE];
  run("cargo", ["build", ...args, "--target-dir", folder], ROOT, {
    CARGO_PROFILE_RELEASE_OPT_LEVEL: "z",
    ...(process.env.WASM_RUSTC && { RUSTC: process.env.WASM_RUSTC }),
  });
  return join(folder, TRIPLE, "release/bytewright_wasm.wasm");
}

function generateBindings(module: string): void {
  const args = ["--locked", "--target-dir", join(TARGET, "bindgen")];
  run("cargo", ["run", ...args, "--", module, GENERATED], join(WEB, "bindgen"));
  // These types would hide the declaration that lets esbuild embed the module's bytes.
  rmSync(join(GENERATED, "bindings_bg.wasm.d.ts"));
}

async function bundle(): Promise<void> {
  const from = (entry: string, file: string) => ({
    entryPoints: [join(PACKAGE, "src", entry)],
    outfile: join(PACKAGE_DIST, file),
  });
  await Promise.all([
    build({ ...bundleWith("browser"), ...from("index.ts", "browser.js"), format: "esm" }),
    build({
      ...bundleWith("node"),
      ...from("index.ts", "node.js"),
      format: "esm",
      platform: "node",
    }),
    build({
      ...bundleWith("commonjs"),
      ...from("factory.ts", "node.cjs"),
      platform: "node",
      footer: { js: "module.exports = module.exports.default;" },
    }),
    build({
      ...bundleWith("embedded"),
      ...from("factory.ts", "global.js"),
      globalName: "GS2Compiler",
      footer: { js: "GS2Compiler = GS2Compiler.default;" },
    }),
  ]);
}

function copyFiles(): void {
  copyFileSync(join(GENERATED, "bindings_bg.wasm"), join(PACKAGE_DIST, "bytewright.wasm"));
  const files = [
    join(PACKAGE, "package.json"),
    join(PACKAGE, "README.md"),
    join(ROOT, "LICENSE-MIT"),
    join(ROOT, "LICENSE-APACHE"),
  ];
  for (const file of files) copyFileSync(file, join(PACKAGE_DIST, basename(file)));
}
