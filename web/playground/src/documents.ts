/**
 * The user's documents, and which one is open. Each is stored as it changes, under a key of its
 * own. Tabs share them, but a tab never gives up a text that was typed in it: if another tab
 * changes that, this one keeps its own as a copy.
 */

import { Doc, documentKeys, randomId } from "./doc.js";
import { EXAMPLES } from "./examples.js";
import type { Saved } from "./saved.js";
import { freeName, haveSameBytes, unnumbered } from "./script.js";
import { recall, remember } from "./storage.js";
import { toast } from "./toast.js";
import type { FolderLabel } from "./worker/folder.js";

const TAB_KEY = "bytewright.tab";
const OPEN_KEY = "bytewright.open";

export class Documents {
  /** Called after every change, here or in another tab. */
  onChange?: () => void;
  kept = documentKeys().flatMap((key) => Doc.load(key) ?? []);
  /** An example or a folder's member is not among the kept ones until it is edited. */
  current: Doc;

  private readonly tab = recall(TAB_KEY, "sessionStorage") ?? randomId();

  constructor() {
    remember(TAB_KEY, this.tab, "sessionStorage");
    const lastOpen = recall(OPEN_KEY, "sessionStorage");
    this.current = this.kept.find(({ key }) => key === lastOpen) ?? this.latest(this.kept);
    this.announce();
    // A page that Back and Forward bring out of their cache has missed its events.
    for (const type of ["storage", "pageshow"])
      addEventListener(type, () => {
        this.catchUp();
        this.announce();
      });
  }

  /** The kept documents of a folder, or those outside all folders. */
  in(folder?: FolderLabel): Doc[] {
    return this.kept.filter((doc) => doc.folder?.id === folder?.id);
  }

  namesIn(folder?: FolderLabel): string[] {
    return this.in(folder).map(({ script }) => script.name);
  }

  open(doc: Doc): void {
    this.current = doc;
    this.announce();
  }

  /** Opens the last changed of the documents outside all folders. */
  leaveFolder(): void {
    this.open(this.latest(this.in()));
  }

  /** Keeps a new document, and opens it. */
  add(doc: Doc): void {
    this.keep(doc);
    this.open(doc);
  }

  /** As `add`, unless the same file or link was opened before and is still unchanged. */
  addOnce(saved: Saved): void {
    const isSame = ({ script }: Doc) =>
      unnumbered(script.name) === unnumbered(saved.script.name) &&
      haveSameBytes(script, saved.script);
    const same = this.in().find(isSame);
    if (same) this.open(same);
    else this.add(new Doc(saved));
  }

  /** Changes the open document. */
  edit(change: Partial<Saved>): void {
    const doc = this.current;
    if (change.script && change.script.content !== doc.script.content) doc.author = this.tab;
    // The event for another tab's change may still be on its way.
    if (doc.isChangedElsewhere) this.setAside(doc);
    Object.assign(doc, change);
    if (change.script || this.kept.includes(doc)) this.keep(doc);
    this.announce();
  }

  remove(doc: Doc): void {
    doc.erase();
    this.kept = this.kept.filter(({ key }) => key !== doc.key);
    // There may be room for them now.
    for (const other of this.kept) if (other.isUnsaved) other.save();
    this.open(doc.key === this.current.key ? this.latest(this.kept) : this.current);
  }

  private keep(doc: Doc): void {
    const others = this.in(doc.folder).filter((other) => other !== doc);
    const name = freeName(
      doc.script.name,
      others.map(({ script }) => script.name),
    );
    if (name !== doc.script.name) doc.script = { ...doc.script, name };
    if (!this.kept.includes(doc)) this.kept.push(doc);
    doc.changed = Date.now();
    doc.save();
  }

  /** Takes in what other tabs have stored and deleted. */
  private catchUp(): void {
    for (const doc of this.kept.filter(({ isChangedElsewhere }) => isChangedElsewhere))
      this.reconcile(doc);
    const known = new Set(this.kept.map(({ key }) => key));
    const added = documentKeys().filter((key) => !known.has(key));
    this.kept.push(...added.flatMap((key) => Doc.load(key) ?? []));
  }

  private reconcile(doc: Doc): void {
    const theirs = Doc.load(doc.key);
    if (theirs && haveSameBytes(theirs.script, doc.script)) {
      Object.assign(doc, theirs);
    } else if (doc.isUnsaved || (theirs && doc.author === this.tab)) {
      this.setAside(doc);
    } else {
      this.kept = this.kept.filter((other) => other !== doc).concat(theirs ?? []);
      if (doc !== this.current) return;
      this.current = theirs ?? new Doc(doc, doc.folder);
      if (!theirs) toast(`${doc.script.name} was deleted in another tab. Edit it to keep it.`);
    }
  }

  /** Keeps this tab's text as a document of its own, beside what another tab made of it. */
  private setAside(doc: Doc): void {
    const theirs = Doc.load(doc.key);
    doc.takeNewKey();
    if (theirs) this.kept.push(theirs);
    this.keep(doc);
    if (theirs)
      toast(`Another tab changed ${theirs.script.name}. Your text is now ${doc.script.name}.`);
  }

  private latest(docs: Doc[]): Doc {
    const [latest] = docs.toSorted((a, b) => b.changed - a.changed);
    return latest ?? new Doc({ script: EXAMPLES[0].script, mode: "corrected" });
  }

  private announce(): void {
    remember(OPEN_KEY, this.current.key, "sessionStorage");
    this.onChange?.();
  }
}
