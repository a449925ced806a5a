/** An archive, or several files opened together: its members, and the mod that they form. */

import type { Bytewright, Mod } from "#bytewright";
import type { Bytes } from "../encoding.js";
import { type Script, encode, isText } from "../script.js";
import type { Files } from "./open.js";

export interface FolderLabel {
  /** It depends only on the files, so that opening them again finds their edits. */
  id: string;
  name: string;
}

export interface Listing {
  label: FolderLabel;
  members: { name: string; isScript: boolean }[];
  /** What was wrong with a damaged archive. */
  warning?: string;
}

const MOD_FILE = /\.(RUN|SRC)$|^DEFINE\.TXT$/i;

export class Folder {
  readonly listing: Listing;
  readonly members: Files;
  private readonly archiveMod?: Mod;
  /** The last mod that was made of the members, as that takes too long for every key press. */
  private made?: { edits: string; mod: Mod };

  /** `opened` is one archive, or any other number of files. */
  constructor(
    private readonly bytewright: Bytewright,
    readonly opened: Files,
  ) {
    const [archive] = opened.size === 1 ? opened : [];
    const [members, warning] = archive ? extracted(bytewright, ...archive) : [opened];
    const isScript = (name: string) => !archive || MOD_FILE.test(name);
    this.members = members;
    this.archiveMod = archive && bytewright.createMod(archive[1]);
    this.listing = {
      label: { id: fingerprint(opened), name: archive?.[0] ?? `${opened.size} files` },
      members: [...members.keys()].sort().map((name) => ({ name, isScript: isScript(name) })),
      warning,
    };
  }

  /** What surrounds `script`, once each of the `documents` stands in for the member of its name. */
  modAround(script: Script, documents: Script[]): Mod | undefined {
    // In a mod, a GS2 script named `.txt` would be taken for the game's text.
    if (script.format !== "soulfu") return undefined;
    const edited = documents.filter(({ name }) => this.members.has(name));
    // An archive's bytecode was built and linked against the archive as it is.
    if (this.archiveMod && (edited.length === 0 || !isText(script))) return this.archiveMod;
    const edits = JSON.stringify(edited);
    if (this.made?.edits !== edits) this.made = { edits, mod: this.modWith(edited) };
    return this.made.mod;
  }

  private modWith(edited: Script[]): Mod {
    const outdated = edited.map(({ name }) => name.toUpperCase().replace(/\.SRC$/, ".RUN"));
    const rest = [...this.members].filter(
      ([name]) => MOD_FILE.test(name) && !outdated.includes(name.toUpperCase()),
    );
    const edits = edited.map((script) => [script.name, encode(script)] as const);
    return this.bytewright.createMod(Object.fromEntries([...rest, ...edits]));
  }
}

function extracted(bytewright: Bytewright, name: string, bytes: Bytes): [Files, warning?: string] {
  const { members, diagnostics } = bytewright.extract(bytes);
  const warning = diagnostics[0] && `${name}: ${diagnostics[0].message}`;
  if (members.length === 0) throw new Error(warning ?? `${name} is empty.`);
  return [new Map(members.map((member) => [member.name, member.bytes])), warning];
}

/**
 * The files' total size and FNV-1a hash. Stored documents hold it, so it must never change.
 * `crypto.subtle` is missing from a page that is served over plain HTTP.
 */
function fingerprint(files: Files): string {
  // An archive is the same under any name, as after a second download.
  const names = [...files.keys()].sort();
  const parts = names.flatMap((name) => files.get(name) ?? []);
  if (files.size > 1) parts.push(new TextEncoder().encode(names.join("/")));
  let [size, hash] = [0, 0x811c9dc5];
  for (const part of parts) {
    size += part.length;
    for (const byte of part) hash = Math.imul(hash ^ byte, 0x01000193);
  }
  return `${size}-${hash >>> 0}`;
}
