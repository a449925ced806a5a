/** What the Download menu offers. */

import { ask } from "./backend.js";
import type { Bytes } from "./encoding.js";
import { download } from "./files.js";
import type { MenuItem } from "./menu.js";
import { EXTENSIONS, encode, isText, withExtension } from "./script.js";
import { attempt, toast } from "./toast.js";
import type { Workbench } from "./workbench.js";
import type { Output, View } from "./worker/analyse.js";

export function downloads({ job, analysis }: Workbench): MenuItem[] {
  const { script } = job;
  const extensions = EXTENSIONS[script.format];
  const npc = analysis?.npc;

  const result = (
    title: string,
    extension: string,
    view: View,
    pick: (output: Output) => string | Bytes | undefined,
  ): MenuItem => {
    const name = withExtension(script.name, npc ? `npc${npc}.${extension}` : extension);
    // Asking afresh gives views that are not on show, and never the output of an earlier text.
    const save = async () => {
      const { output } = await ask("analyse", { ...job, view });
      const contents = output && pick(output);
      if (contents === undefined)
        throw new Error("There is nothing to download until the errors are mended.");
      download(name, contents);
    };
    return {
      title,
      detail: name,
      action: analysis && !analysis.output ? undefined : () => attempt(save()),
    };
  };

  const items = [
    result("Bytecode", extensions.bytecode, "listing", (output) => output.bytecode),
    result("Disassembly", extensions.assembly, "listing", (output) => output.listing),
    result(
      "Decompiled source",
      // Under the source's own name, it could be saved over the original.
      isText(script) ? `decompiled.${extensions.source}` : extensions.source,
      "decompiled",
      (output) => output.decompiled?.bytes,
    ),
    result("Graph", "svg", "graph", (output) => output.graph?.svg),
  ];
  if (isText(script)) {
    items.push({
      title: "The editor's text",
      detail: script.name,
      action: () => download(script.name, encode(script)),
    });
  }
  const { folder } = job;
  if (folder && script.format === "soulfu") {
    const name = "datafile.sdf";
    const save = async () => {
      const { bytes, summary } = await ask("pack", folder.id, [...folder.edits, script]);
      if (bytes) download(name, bytes);
      toast(summary);
    };
    items.push({ title: "The game's archive", detail: name, action: () => attempt(save()) });
  }
  return items;
}
