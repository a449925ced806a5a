/** The list of documents, and the warning about those that the browser has not stored. */

import { followArrows } from "../arrows.js";
import type { Doc } from "../doc.js";
import type { Documents } from "../documents.js";
import { button, byId, element } from "../dom.js";

const list = byId("document-list");
/** What the list shows, so that typing does not make it anew. */
let shown = "";

export function setUpDocumentList(documents: Documents): void {
  followArrows(list, (entry) => entry.click());
  addEventListener("beforeunload", (event) => {
    if (documents.kept.some(({ isUnsaved }) => isUnsaved)) event.preventDefault();
  });
}

export function showDocuments(documents: Documents): void {
  const { kept, current } = documents;
  const order = ({ folder, script }: Doc) => `${folder?.name ?? ""}/${script.name}`;
  const docs = [...new Set([...kept, current])].sort((a, b) => order(a).localeCompare(order(b)));
  const rows = docs.map((doc) => ({
    key: doc.key,
    name: doc.script.name,
    state: stateOf(doc, kept.includes(doc)),
    isOpen: doc === current,
  }));
  if (shown === JSON.stringify(rows)) return;
  shown = JSON.stringify(rows);

  const entry = ({ key, name, state, isOpen }: (typeof rows)[number]) => {
    // Another tab may have replaced the document by then, so it is looked up by its key.
    const open = () =>
      documents.open(documents.kept.find((doc) => doc.key === key) ?? documents.current);
    const made = button("", open, element("span", "name", name), element("span", "hint", state));
    made.title = name;
    made.ariaCurrent = String(isOpen);
    made.tabIndex = isOpen ? 0 : -1;
    return element("li", "", made);
  };
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...rows.map(entry));
  const opened = list.querySelector<HTMLElement>("[aria-current=true]");
  if (hadFocus) opened?.focus();
  else if (opened) list.scrollTo(opened.offsetLeft, opened.offsetTop);

  byId("delete", HTMLButtonElement).disabled = !kept.includes(current);
  showUnsaved(docs.filter(({ isUnsaved }) => isUnsaved));
}

function stateOf({ folder, isUnsaved }: Doc, isKept: boolean): string {
  if (isUnsaved) return "not saved";
  if (folder) return `${isKept ? "edited, in" : "in"} ${folder.name}`;
  return isKept ? "" : "kept once edited";
}

function showUnsaved(docs: Doc[]): void {
  const warning = byId("unsaved");
  const names = docs.map(({ script }) => script.name).join(", ");
  warning.hidden = docs.length === 0;
  warning.textContent = `Not saved: ${names}. This browser's storage is full or refused. Download your text before you leave, or delete documents to make room.`;
}
