/** Finds out what the user has opened. */

import type { Bytewright } from "#bytewright";
import { type Bytes, decode, toLatin1Text } from "../encoding.js";
import { EXTENSIONS, LARGEST_SCRIPT, type Script } from "../script.js";

/** Files by name. */
export type Files = Map<string, Bytes>;

const LARGEST_ARCHIVE = 1 << 30;

export async function readFiles(files: File[]): Promise<Files> {
  if (files.reduce((size, file) => size + file.size, 0) > LARGEST_ARCHIVE) {
    throw new Error("That is more than 1 GiB, the limit for an archive.");
  }
  const read = async (file: File) => [file.name, new Uint8Array(await file.arrayBuffer())] as const;
  return new Map(await Promise.all(files.map(read)));
}

export function openScript(bytewright: Bytewright, name: string, bytes: Bytes): Script {
  if (bytes.length > LARGEST_SCRIPT) {
    throw new Error(
      `${name} is over the playground's limit of 4 MiB. The bytewright program takes up to 64 MiB.`,
    );
  }
  const { format, kind } = bytewright.info(bytes, { name });
  if (kind === "archive") throw new Error(`${name} is an archive. Open it alone.`);
  if (kind === "bytecode" || isBinaryLevel(bytes)) return { name, format, content: bytes };
  const text = decode(bytes);
  if (text.encoding === "latin1" && bytes.includes(0))
    throw new Error(`${name} is not a script, bytecode or an archive.`);
  return { name, format, ...text };
}

/** It is source, but an editor for text would damage it. */
function isBinaryLevel(bytes: Bytes): boolean {
  return /^(?:GR|Z3)-V1\./.test(toLatin1Text(bytes.subarray(0, 8)));
}

export function openPasted(bytewright: Bytewright, bytes: Bytes): Script {
  const { format, kind } = bytewright.info(bytes);
  if (kind !== "bytecode")
    throw new Error("These bytes do not start as GS2 or SoulFu bytecode does.");
  return openScript(bytewright, `pasted.${EXTENSIONS[format].bytecode}`, bytes);
}
