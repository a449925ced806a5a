/** Builds the npm package in `dist/package`, and its tarball in `dist`. */

import { type BuildOptions, build } from "esbuild";
import { copyFileSync, cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import ts from "typescript";
import { DIST, GENERATED, PACKAGE, PACKAGE_DIST, ROOT, TARGET, WEB } from "./paths.js";
import { npm, run } from "./run.js";

const TRIPLE = "wasm32-unknown-unknown";

rmSync(PACKAGE_DIST, { recursive: true, force: true });
mkdirSync(PACKAGE_DIST, { recursive: true });
generateBindings(compileModule());
await bundle();
copyFiles();
writeTypes();
const tarball = npm(["pack", "--silent", "--pack-destination", DIST], PACKAGE_DIST).trim();
console.log(`Built ${join(DIST, tarball)}`);

/** `WASM_RUSTC` names a compiler with the WebAssembly target, if the usual one lacks it. */
function compileModule(): string {
  const folder = join(TARGET, "wasm");
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  const args = ["--locked", "--release", "-p", "bytewright-wasm", "--target", TRIPLE];
  run("cargo", ["build", ...args, "--target-dir", folder], ROOT, {
    // Every visitor downloads the module, while even a large script compiles in milliseconds.
    CARGO_PROFILE_RELEASE_OPT_LEVEL: "z",
    // Otherwise the messages of panics would name the builder's folders.
    CARGO_ENCODED_RUSTFLAGS: `--remap-path-prefix=${cargoHome}=`,
    ...(process.env.WASM_RUSTC && { RUSTC: process.env.WASM_RUSTC }),
  });
  return join(folder, TRIPLE, "release/bytewright_wasm.wasm");
}

function generateBindings(module: string): void {
  const args = ["--locked", "--target-dir", join(TARGET, "bindgen")];
  const bindgen = (...paths: string[]) =>
    run("cargo", ["run", ...args, "--", ...paths], join(WEB, "bindgen"));
  bindgen(module, GENERATED);
  groupFunctions(join(GENERATED, "bindings_bg.wasm"));
  bindgen(GENERATED);
}

/** Functions with like names have like code, which compresses best side by side. */
function groupFunctions(module: string): void {
  const passes = ["-O1", "--reorder-functions-by-name", "--strip-debug"];
  npm(["exec", "--", "wasm-opt", module, ...passes, "-o", module], WEB);
}

/** The same code three times: for `import`, for `require`, and for a plain `<script>`. */
async function bundle(): Promise<void> {
  const write = (file: string, entry: string, options: BuildOptions) =>
    build({
      entryPoints: [join(PACKAGE, "src", entry)],
      outfile: join(PACKAGE_DIST, file),
      bundle: true,
      target: "es2022",
      loader: { ".xz": "binary" },
      ...options,
    });
  await write("index.js", "index.ts", { format: "esm" });
  await write("index.cjs", "factory.ts", {
    format: "cjs",
    footer: { js: "module.exports = module.exports.default;" },
  });
  await write("global.js", "factory.ts", {
    globalName: "GS2Compiler",
    footer: { js: "GS2Compiler = GS2Compiler.default;" },
  });
}

/**
 * Twice, as TypeScript will not take an ES module's declarations for `require`. That gives the
 * factory function itself, so its entry makes every export a member of that function.
 */
function writeTypes(): void {
  const [forImport, forRequire] = [join(PACKAGE_DIST, "types"), join(PACKAGE_DIST, "types-cjs")];
  npm(["exec", "--", "tsc", "-p", "package/tsconfig.types.json", "--outDir", forImport], WEB);
  cpSync(forImport, forRequire, { recursive: true });
  writeFileSync(join(forRequire, "package.json"), '{ "type": "commonjs" }\n');
  const members = exportedNames(join(forRequire, "index.d.ts"));
  const entry = [
    'import * as exported from "./index.js";',
    "declare function factory(options?: unknown): ReturnType<typeof exported.GS2Compiler>;",
    "declare namespace factory {",
    ...members.map((name) =>
      name === "default"
        ? "  export { factory as default };"
        : `  export import ${name} = exported.${name};`,
    ),
    "}",
    "export = factory;\n",
  ];
  writeFileSync(join(forRequire, "require.d.ts"), entry.join("\n"));
}

function exportedNames(declarations: string): string[] {
  const program = ts.createProgram([declarations], {});
  const checker = program.getTypeChecker();
  const file = program.getSourceFile(declarations);
  const module = file && checker.getSymbolAtLocation(file);
  if (!module) throw new Error(`${declarations} is not a module`);
  return checker.getExportsOfModule(module).map(({ name }) => name);
}

function copyFiles(): void {
  const files = [
    join(PACKAGE, "package.json"),
    join(PACKAGE, "README.md"),
    join(ROOT, "LICENSE-MIT"),
    join(ROOT, "LICENSE-APACHE"),
  ];
  for (const file of files) copyFileSync(file, join(PACKAGE_DIST, basename(file)));
}
