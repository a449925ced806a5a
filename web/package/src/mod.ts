/** SoulFu mods. Each keeps a copy of its files, from which a new instance can make it again. */

import * as wasm from "../generated/bindings.js";
import { isBinary, isRecord, toBytes } from "./arguments.js";
import { call, lasting } from "./instance.js";
import type { Bytewright } from "./types/bytewright.js";
import type { Input, Mod } from "./types/options.js";

const makers = new WeakMap<Mod, () => wasm.Mod>();

export const createMod: Bytewright["createMod"] = (files) => {
  const mod: Mod = { [Symbol.toStringTag]: "Mod" };
  makers.set(mod, isBinary(files) ? fromArchive(files) : fromFiles(files));
  // A bad archive is refused here, and not at the first use.
  call(() => modHandle(mod));
  return mod;
};

export function modHandle(mod: Mod): wasm.Mod {
  const make = makers.get(mod);
  if (!make) throw new TypeError("mod must be a result of createMod");
  return lasting(make);
}

function fromArchive(archive: Input): () => wasm.Mod {
  const copy = toBytes(archive).slice();
  return () => wasm.Mod.ofArchive(copy);
}

function fromFiles(files: Record<string, Input>): () => wasm.Mod {
  if (!isRecord(files))
    throw new TypeError("createMod takes an archive, or an object that holds files by name");
  const names = Object.keys(files);
  const parts = Object.values(files).map(toBytes);
  const sizes = Uint32Array.from(parts, (part) => part.length);
  const contents = concatenate(parts);
  return () => new wasm.Mod(names, sizes, contents);
}

export function concatenate(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}
