/** The archive or set of files whose members are listed, and the documents that belong to it. */

import { ask } from "./backend.js";
import { busyWith } from "./busy.js";
import { Doc } from "./doc.js";
import type { Documents } from "./documents.js";
import { attempt, toast } from "./toast.js";
import { hideMembers, onMember, showMembers } from "./views/members.js";
import type { FolderLabel, Listing } from "./worker/folder.js";

export class Folders {
  private listing?: Listing;
  /** The folders that have kept documents. The worker stores these, so that they outlive a reload. */
  private edited = new Set<string>();
  private followed?: Doc;

  constructor(private readonly documents: Documents) {
    onMember(
      (name) => busyWith(this.openMember(name)),
      () => this.close(),
    );
  }

  /** Lists a folder that the user has opened, and opens one of its scripts. */
  async open(listing: Listing): Promise<void> {
    const { label, members, warning } = listing;
    this.list(listing);
    if (warning) toast(warning);
    if (this.edited.has(label.id)) store(label.id);
    const edits = this.documents.namesIn(label);
    const scripts = members.filter(({ isScript }) => isScript).map(({ name }) => name);
    const first =
      scripts.find((name) => edits.includes(name)) ??
      scripts.find((name) => !/^DEFINE\.TXT$/i.test(name));
    if (first) await this.openMember(first);
  }

  /** The names that a new or renamed document of `folder` must not take. */
  takenNames(folder?: FolderLabel): string[] {
    const members = this.listing?.label.id === folder?.id ? this.listing?.members : undefined;
    return [...this.documents.namesIn(folder), ...(members ?? []).map(({ name }) => name)];
  }

  /** Keeps the list and the stored folders in step with the documents. */
  follow(): void {
    const { kept, current } = this.documents;
    const edited = new Set(kept.flatMap(({ folder }) => folder?.id ?? []));
    for (const id of edited) if (!this.edited.has(id)) store(id);
    for (const id of this.edited) if (!edited.has(id)) attempt(ask("unstoreFolder", id));
    this.edited = edited;

    if (current !== this.followed) busyWith(this.listFolderOf(current));
    this.followed = current;
    this.show();
  }

  private async listFolderOf(doc: Doc): Promise<void> {
    if (!doc.folder || doc.folder.id === this.listing?.label.id) return;
    const listing = await ask("listFolder", doc.folder.id);
    if (doc === this.documents.current) this.list(listing);
  }

  private async openMember(name: string): Promise<void> {
    if (!this.listing) return;
    const { label } = this.listing;
    const script = await ask("member", label.id, name);
    const edited = this.documents.in(label).find((doc) => doc.script.name === name);
    const { mode } = this.documents.current;
    this.documents.open(edited ?? new Doc({ script, mode }, label));
  }

  private close(): void {
    const folder = this.listing?.label;
    if (!folder) return;
    if (this.documents.current.folder?.id === folder.id) this.documents.leaveFolder();
    if (this.edited.has(folder.id)) toast(`Your edits to ${folder.name} stay under Documents.`);
    this.list(undefined);
  }

  private list(listing?: Listing): void {
    const left = this.listing?.label.id;
    const isNeeded = (id: string) => id === listing?.label.id || this.edited.has(id);
    if (left && !isNeeded(left)) attempt(ask("closeFolder", left));
    this.listing = listing;
    this.show();
  }

  private show(): void {
    if (!this.listing) {
      hideMembers();
      return;
    }
    const { label } = this.listing;
    const { folder, script } = this.documents.current;
    const selected = folder?.id === label.id ? script.name : "";
    showMembers(this.listing, this.documents.namesIn(label), selected);
  }
}

function store(id: string): void {
  busyWith(ask("storeFolder", id));
}
