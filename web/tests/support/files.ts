/** Test data, and the native program that results are compared with. */

import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { ROOT } from "../../scripts/paths.js";
import { run } from "../../scripts/run.js";

const corpus = process.env.BYTEWRIGHT_CORPUS;

/** The public GS2 scripts, which are not ours to ship, if a corpus is at hand. */
export const PUBLIC_SET = corpus ? resolve(ROOT, corpus, "gs2/public") : undefined;

/** A SoulFu mod with its sources, its bytecode and an archive of it. */
export const SOULFU_SAMPLES = join(ROOT, "crates/soulfu/tests/samples");

/** A folder that is removed when the tests end. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "bytewright-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The paths of the files under `folder` that end in `extension`, relative to it. */
export function filesIn(folder: string, extension: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return paths.filter((path) => path.endsWith(extension)).sort();
}

export function native(...args: string[]): string {
  return run("cargo", ["run", "--quiet", "--bin", "bytewright", "--", ...args], ROOT);
}
