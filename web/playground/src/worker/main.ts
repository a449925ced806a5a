/** The worker: all compiling and reading of files happens here, off the page's thread. */

import { load } from "#bytewright";
import { del, get, set } from "idb-keyval";
import type { Bytes } from "../encoding.js";
import type { Script } from "../script.js";
import { type Analysis, type Job, analyse } from "./analyse.js";
import { Folder } from "./folder.js";
import { format } from "./format.js";
import { type Files, openPasted, openScript, readFiles } from "./open.js";
import { pack } from "./pack.js";
import { type RunJob, run } from "./run.js";

export type Service = typeof service;
export type Reply<T> = { value: T } | { error: Error };

/** The folders that are listed or have edits, by their ids. */
const folders = new Map<string, Folder>();

const service = {
  async analyse(job: Job): Promise<Analysis> {
    const folder = job.folder && (await folderWith(job.folder.id));
    const mod = folder?.modAround(job.script, job.folder?.edits ?? []);
    return { ...analyse(await load(), job, mod), lacksFolder: job.folder && !folder };
  },

  async format(job: Pick<Job, "script" | "folder">) {
    const folder = job.folder && (await folderWith(job.folder.id));
    return format(await load(), job.script, folder?.modAround(job.script, job.folder?.edits ?? []));
  },

  async run(job: RunJob) {
    return run(await load(), job);
  },

  async open(chosen: File[]) {
    const [bytewright, files] = await Promise.all([load(), readFiles(chosen)]);
    const [only] = files.size === 1 ? files : [];
    if (only && bytewright.info(only[1], { name: only[0] }).kind !== "archive")
      return { script: openScript(bytewright, ...only) };
    const folder = new Folder(bytewright, files);
    folders.set(folder.listing.label.id, folder);
    return folder.listing;
  },

  async pasted(bytes: Bytes) {
    return openPasted(await load(), bytes);
  },

  async listFolder(id: string) {
    return (await folderWith(id))?.listing;
  },

  /** A member as it was opened. */
  async member(id: string, name: string) {
    const bytes = (await folderWith(id))?.members.get(name);
    if (!bytes) throw new Error(`The folder of ${name} is no longer open.`);
    return openScript(await load(), name, bytes);
  },

  async pack(id: string, documents: Script[]) {
    const folder = await folderWith(id);
    if (!folder) throw new Error("The rest of this mod is not at hand. Open it again.");
    return pack(await load(), folder, documents);
  },

  /** Stores a folder's files, if they are open in this tab. */
  async storeFolder(id: string) {
    const folder = folders.get(id);
    try {
      if (folder) await set(storageKey(id), folder.opened);
    } catch (cause) {
      const name = folder?.listing.label.name ?? "";
      throw new Error(`This browser will not store ${name}: after a reload, open it again.`, {
        cause,
      });
    }
  },

  async unstoreFolder(id: string) {
    await inStorage(() => del(storageKey(id)));
  },

  closeFolder(id: string) {
    folders.delete(id);
    return Promise.resolve();
  },
};

/** A folder that is open, or else stored. */
async function folderWith(id: string): Promise<Folder | undefined> {
  const stored = folders.has(id) ? undefined : await inStorage(() => get<Files>(storageKey(id)));
  if (stored) folders.set(id, new Folder(await load(), stored));
  return folders.get(id);
}

/** Browsers may forbid storage, which is then the same as having none. */
async function inStorage<T>(work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch {
    return undefined;
  }
}

function storageKey(id: string): string {
  return `bytewright.folder.${id}`;
}

onmessage = ({
  data,
  ports: [port],
}: MessageEvent<{ name: keyof Service; args: [never, never] }>) => {
  const reply = (answer: Reply<unknown>) => port?.postMessage(answer);
  service[data.name](...data.args).then(
    (value) => reply({ value }),
    (error: unknown) =>
      reply({ error: new Error(error instanceof Error ? error.message : String(error)) }),
  );
};
