/** Hands the options of `run` to the module. */

import * as wasm from "../generated/bindings.js";
import { toBytes } from "./arguments.js";
import type { Own } from "./instance.js";
import type { RunOptions } from "./types/options.js";

export function runner(options: RunOptions, compile: wasm.Options, own: Own): wasm.Runner {
  const { call, seconds = 0, seed = 0, steps, npc, trace = false, classes = {} } = options;
  const made = own(new wasm.Runner(compile, seconds, seed, steps, npc, trace));
  if (call !== undefined) made.setCall(call, (options.arguments ?? []).map(String));
  for (const [name, contents] of Object.entries(classes)) made.addClass(name, toBytes(contents));
  return made;
}
