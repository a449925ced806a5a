/** The packed tarball, installed in an empty folder as a user would install it. */

import type * as Package from "#bytewright";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../../package/package.json" with { type: "json" };
import { DIST } from "../../scripts/paths.js";
import { npm } from "../../scripts/run.js";
import { scratchFolder } from "./files.js";

export const PROJECT = scratchFolder();

export function writeInProject(name: string, text: string): string {
  writeFileSync(join(PROJECT, name), text);
  return join(PROJECT, name);
}

writeInProject("package.json", '{ "type": "module" }');
npm(
  ["install", "--offline", "--silent", join(DIST, `bytewright-${manifest.version}.tgz`)],
  PROJECT,
);

// Going through a file of that project makes Node resolve the package by its own rules.
const entry = writeInProject("entry.js", 'export * from "bytewright";');
export const installed = (await import(pathToFileURL(entry).href)) as typeof Package;
export const bytewright = await installed.load();

export const COMMANDS = [
  "compile",
  "check",
  "format",
  "run",
  "disassemble",
  "assemble",
  "decompile",
  "graph",
  "info",
  "extract",
] as const;

/** The bytecode of a script that must compile. */
export function compiled(source: Package.Input, options?: Package.CompileOptions): Uint8Array {
  const { scripts, diagnostics } = bytewright.compile(source, options);
  if (!scripts[0]) throw new Error(diagnostics[0]?.message);
  return scripts[0].bytecode;
}
