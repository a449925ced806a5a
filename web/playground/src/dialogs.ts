/** The questions that the page asks about a document. */

import { byId } from "./dom.js";

/** A name that is none of the `taken` ones, or nothing if the user cancels. */
export async function askName(name: string, taken: string[]): Promise<string | undefined> {
  const field = byId("new-name", HTMLInputElement);
  field.oninput = () =>
    field.setCustomValidity(taken.includes(field.value.trim()) ? "This name is taken." : "");
  field.setCustomValidity("");
  field.value = name;
  field.setSelectionRange(0, name.replace(/\.[^.]*$/, "").length);
  return (await isConfirmed("rename-dialog")) ? field.value.trim() : undefined;
}

export function confirmDeletion(name: string, consequence: string): Promise<boolean> {
  byId("delete-title").textContent = `Delete ${name}?`;
  byId("delete-consequence").textContent = consequence;
  return isConfirmed("delete-dialog");
}

function isConfirmed(id: string): Promise<boolean> {
  const dialog = byId(id, HTMLDialogElement);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onsubmit = () => resolve(true);
    dialog.onclose = () => resolve(false);
    dialog.onreset = () => dialog.close();
  });
}
