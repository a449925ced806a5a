/** The ways for files to come in and go out: the picker, dropping, pasted hex and downloads. */

import { byId, element } from "./dom.js";
import type { Bytes } from "./encoding.js";
import * as hex from "./hex.js";
import { reason } from "./toast.js";

export function onFiles(open: (files: File[]) => void): void {
  const picker = byId("picker", HTMLInputElement);
  byId("open").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files?.length) open([...picker.files]);
    // Otherwise choosing the same file again would not count as a change.
    picker.value = "";
  });

  const handleDrag = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // Keeps the browser from leaving the page, and the editor from inserting the file.
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") open([...event.dataTransfer.files]);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const)
    addEventListener(type, handleDrag, true);
}

export function onPastedHex(open: (bytes: Bytes) => Promise<void>): void {
  const dialog = byId("hex-dialog", HTMLDialogElement);
  const text = byId("hex-text", HTMLTextAreaElement);
  const error = byId("hex-error");
  const submit = async () => {
    await open(hex.parse(text.value));
    dialog.close();
  };
  byId("paste-hex").addEventListener("click", () => {
    error.textContent = "";
    dialog.showModal();
    text.select();
  });
  byId("hex-cancel").addEventListener("click", () => dialog.close());
  byId("hex-form").addEventListener("submit", (event) => {
    event.preventDefault();
    submit().catch((thrown: unknown) => (error.textContent = reason(thrown)));
  });
}

export function download(name: string, contents: string | Bytes): void {
  const link = element("a", "");
  // With a text type, browsers would add ".txt" to the name.
  link.href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
