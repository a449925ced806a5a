/** One document, and its place in the browser's storage. */

import type { Mode } from "#bytewright";
import { type Fields, type Saved, fromFields, toFields } from "./saved.js";
import type { Script } from "./script.js";
import { forget, recall, remember, storedKeys } from "./storage.js";
import type { FolderLabel } from "./worker/folder.js";

/** Each document's key starts with this. It is the whole key of the first release's one draft. */
const KEY_PREFIX = "bytewright.draft";

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP. */
export function randomId(): string {
  return crypto.getRandomValues(new BigUint64Array(1)).join();
}

export function documentKeys(): string[] {
  return storedKeys().filter((key) => key.startsWith(KEY_PREFIX));
}

export class Doc implements Saved {
  script: Script;
  mode: Mode;
  key = `${KEY_PREFIX}.${randomId()}`;
  /** The tab that last typed in it. */
  author?: string;
  /** When it was last changed, as `Date.now` gives it. */
  changed = 0;
  /** Whether the browser refused its latest state. */
  isUnsaved = false;
  /** What this tab last saw under its key. */
  private stored: string | null = null;

  /** In a `folder`, it is compiled with the members, and stands in for the one of its name. */
  constructor(
    { script, mode }: Saved,
    readonly folder?: FolderLabel,
  ) {
    this.script = script;
    this.mode = mode;
  }

  /** What is stored under `key`. Anything unreadable is passed over, and left where it is. */
  static load(key: string): Doc | undefined {
    const stored = recall(key);
    try {
      const fields = JSON.parse(stored ?? "") as Fields;
      const { folder, author, changed = 0 } = fields as Partial<Doc>;
      return Object.assign(new Doc(fromFields(fields), folder), { key, author, changed, stored });
    } catch {
      return undefined;
    }
  }

  /** Whether another tab has written to its key, or deleted it. */
  get isChangedElsewhere(): boolean {
    return recall(this.key) !== this.stored;
  }

  save(): void {
    const { folder, author, changed } = this;
    const json = JSON.stringify({ ...toFields(this), folder, author, changed });
    this.isUnsaved = !remember(this.key, json);
    if (!this.isUnsaved) this.stored = json;
  }

  erase(): void {
    forget(this.key);
  }

  /** Leaves its key, and whatever is stored there, to another tab. */
  takeNewKey(): void {
    this.key = new Doc(this).key;
    this.stored = null;
  }
}
