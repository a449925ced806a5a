/** New, Rename and Delete. */

import { askName, confirmDeletion } from "./dialogs.js";
import { Doc } from "./doc.js";
import type { Documents } from "./documents.js";
import { byId } from "./dom.js";
import type { Folders } from "./folders.js";
import { EXTENSIONS } from "./script.js";
import { attempt } from "./toast.js";

export function setUpDocumentActions(
  documents: Documents,
  folders: Folders,
  focusEditor: () => void,
): void {
  byId("new").addEventListener("click", () => {
    const { format } = documents.current.script;
    const script = { name: `untitled.${EXTENSIONS[format].source}`, format, content: "" };
    documents.add(new Doc({ script, mode: "corrected" }));
    focusEditor();
  });
  byId("rename").addEventListener("click", () => attempt(rename(documents, folders)));
  byId("delete").addEventListener("click", () => attempt(remove(documents)));
}

async function rename(documents: Documents, folders: Folders): Promise<void> {
  const { script, folder } = documents.current;
  const taken = folders.takenNames(folder).filter((name) => name !== script.name);
  const name = await askName(script.name, taken);
  if (name && name !== script.name)
    documents.edit({ script: { ...documents.current.script, name } });
}

async function remove(documents: Documents): Promise<void> {
  const doc = documents.current;
  const rest = doc.folder ? ` The files of ${doc.folder.name} stay as they were opened.` : "";
  if (await confirmDeletion(doc.script.name, `This cannot be undone.${rest}`))
    documents.remove(doc);
}
