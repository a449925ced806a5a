/** Finds out what the user has opened. */

import type { Bytewright, Mod } from "#bytewright";
import { type Bytes, EXTENSIONS, LARGEST_SCRIPT, type Script, decode, encode } from "../script.js";

/** An archive, or several files opened together. */
export interface Folder {
  name: string;
  members: Member[];
  /** What was wrong with a damaged archive. */
  warning?: string;
  files: Map<string, Bytes>;
  /** Its mod, once these members have been edited. An archive's is fixed by its bytecode. */
  modWith: (edited: Script[]) => Mod;
}

export interface Member {
  name: string;
  isScript: boolean;
}

const LARGEST_ARCHIVE = 1 << 30;

export async function openFiles(
  bytewright: Bytewright,
  files: File[],
): Promise<Folder | { script: Script }> {
  if (files.reduce((size, file) => size + file.size, 0) > LARGEST_ARCHIVE) {
    throw new Error("That is more than 1 GiB, the limit for an archive.");
  }
  const read = async (file: File) => [file.name, new Uint8Array(await file.arrayBuffer())] as const;
  const contents = await Promise.all(files.map(read));
  const [only] = contents;
  if (!only || contents.length > 1) return looseFolder(bytewright, new Map(contents));
  const [name, bytes] = only;
  const isArchive = bytewright.info(bytes, { name }).kind === "archive";
  return isArchive
    ? archiveFolder(bytewright, name, bytes)
    : { script: openMember(bytewright, name, bytes) };
}

export function openMember(bytewright: Bytewright, name: string, bytes: Bytes): Script {
  if (bytes.length > LARGEST_SCRIPT) {
    throw new Error(
      `${name} is over the playground's limit of 4 MiB. The bytewright program takes up to 64 MiB.`,
    );
  }
  const { format, kind } = bytewright.info(bytes, { name });
  if (kind === "archive") throw new Error(`${name} is an archive. Open it alone.`);
  if (kind === "bytecode") return { name, format, content: bytes };
  const text = decode(bytes);
  if (text.latin1 && bytes.includes(0))
    throw new Error(`${name} is not a script, bytecode or an archive.`);
  return { name, format, ...text };
}

export function openPasted(bytewright: Bytewright, bytes: Bytes): Script {
  const { format, kind } = bytewright.info(bytes);
  if (kind !== "bytecode")
    throw new Error("These bytes do not start as GS2 or SoulFu bytecode does.");
  return openMember(bytewright, `pasted.${EXTENSIONS[format].bytecode}`, bytes);
}

function archiveFolder(bytewright: Bytewright, name: string, bytes: Bytes): Folder {
  const { members: extracted, diagnostics } = bytewright.extract(bytes);
  const warning = diagnostics[0] && `${name}: ${diagnostics[0].message}`;
  if (extracted.length === 0) throw new Error(warning ?? `${name} is empty.`);
  const files = new Map(extracted.map((member) => [member.name, member.bytes]));
  const members = listed(files, (member) => /\.(RUN|SRC)$/.test(member));
  const mod = bytewright.createMod(bytes);
  return { name, files, warning, members, modWith: () => mod };
}

function looseFolder(bytewright: Bytewright, files: Map<string, Bytes>): Folder {
  const modWith = (edited: Script[]) => {
    const edits = edited.map((script) => [script.name, encode(script)] as const);
    return bytewright.createMod(Object.fromEntries([...files, ...edits]));
  };
  return { name: `${files.size} files`, files, members: listed(files, () => true), modWith };
}

function listed(files: Map<string, Bytes>, isScript: (name: string) => boolean): Member[] {
  return [...files.keys()].sort().map((name) => ({ name, isScript: isScript(name) }));
}
