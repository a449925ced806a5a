/** Where the builds read and write. */

import { join, resolve } from "node:path";

export const WEB = resolve(import.meta.dirname, "..");
export const ROOT = resolve(WEB, "..");
export const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
export const PACKAGE = join(WEB, "package");
export const GENERATED = join(PACKAGE, "generated");
export const DIST = join(WEB, "dist");
export const PACKAGE_DIST = join(DIST, "package");
export const PLAYGROUND_DIST = join(DIST, "playground");
