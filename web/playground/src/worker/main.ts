/** The worker: all compiling and reading of files happens here, off the page's thread. */

import { type Mod, load } from "#bytewright";
import type { Bytes, Script } from "../script.js";
import { type Job, analyse } from "./analyse.js";
import { type Folder, openFiles, openMember, openPasted } from "./open.js";

export type Service = typeof service;
export type Reply<T> = { value: T } | { error: Error };

/** The archive or the set of files that is open. */
let folder: Folder | undefined;
let mod: Mod | undefined;

const service = {
  async analyse(job: Job) {
    return analyse(await load(), job, mod);
  },

  async open(files: File[]) {
    const opened = await openFiles(await load(), files);
    if ("script" in opened) return opened;
    folder = opened;
    return { name: opened.name, members: opened.members, warning: opened.warning };
  },

  /** Opens a member, among the others as they have been edited. */
  async member(name: string, edited: Script[]) {
    mod = folder?.modWith(edited);
    const bytes = folder?.files.get(name) ?? new Uint8Array();
    return edited.find((script) => script.name === name) ?? openMember(await load(), name, bytes);
  },

  async pasted(bytes: Bytes) {
    return openPasted(await load(), bytes);
  },

  closeFolder() {
    folder = mod = undefined;
    return Promise.resolve();
  },
};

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
