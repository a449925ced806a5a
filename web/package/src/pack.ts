/** Packs a SoulFu mod. */

import * as wasm from "../generated/bindings.js";
import { aborted, read } from "./answers.js";
import { checkOptions, isRecord, toBytes } from "./arguments.js";
import { call } from "./instance.js";
import { concatenate } from "./mod.js";
import type { Bytewright } from "./types/bytewright.js";
import type { PackReport } from "./types/reports.js";

export const pack: Bytewright["pack"] = (files, options = {}) => {
  checkOptions(options);
  if (!isRecord(files)) throw new TypeError("pack takes an object that holds files by name");
  const { base, allowMissing = false, allow = [] } = options;
  const parts = Object.values(files).map(toBytes);
  const sizes = Uint32Array.from(parts, (part) => part.length);
  try {
    const [report, [bytes]] = call((own) => {
      const [names, contents] = [Object.keys(files), concatenate(parts)];
      const answer = wasm.pack(names, sizes, contents, base && toBytes(base), allowMissing, [
        ...allow,
      ]);
      return read<PackReport>(own(answer));
    });
    return bytes ? { ...report, bytes } : report;
  } catch (error) {
    if (error instanceof TypeError) throw error;
    return { format: "soulfu", kind: "archive", files: [], ...aborted(error) };
  }
};
