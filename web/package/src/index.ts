/** Bytewright for browsers and Node. Everything exported here is promised for good. */

export { load } from "./load.js";
export { GS2Compiler, GS2Compiler as default } from "./original.js";
export type * from "./types/bytewright.js";
export type * from "./types/options.js";
export type * from "./types/original.js";
export type * from "./types/reports.js";
