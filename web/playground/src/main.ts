/** The playground: connects the ways of getting a script to the documents, and those to the views. */

import type { Mode, Verdict } from "#bytewright";
import { ask } from "./backend.js";
import { busyWith } from "./busy.js";
import { Doc } from "./doc.js";
import { setUpDocumentActions } from "./document-actions.js";
import { Documents } from "./documents.js";
import { byId } from "./dom.js";
import { downloads } from "./downloads.js";
import { decode } from "./encoding.js";
import { EXAMPLES, type Example } from "./examples.js";
import { onFiles, onPastedHex } from "./files.js";
import { Folders } from "./folders.js";
import { setUpMenu } from "./menu.js";
import type { Saved } from "./saved.js";
import { EXTENSIONS, type Script, freeName, haveSameBytes, withExtension } from "./script.js";
import { fromFragment, toFragment } from "./share-link.js";
import { setUpTheme } from "./theme.js";
import { attempt, toast } from "./toast.js";
import { setUpDocumentList, showDocuments } from "./views/document-list.js";
import { Workbench } from "./workbench.js";

/** The mode in which decompiled source gives its bytecode back. */
const MODE_OF: Record<Verdict, Mode> = {
  identical: "corrected",
  "identical-with-compat": "compat",
  "identical-with-official": "official",
  "not-identical": "corrected",
};

const documents = new Documents();
const folders = new Folders(documents);
const workbench = new Workbench((change) => documents.edit(change));

setUpTheme();
setUpDocumentList(documents);
setUpDocumentActions(documents, folders, () => workbench.focus());
setUpMenu("examples", () =>
  EXAMPLES.map((example) => ({ ...example, action: () => openExample(example) })),
);
setUpMenu("downloads", () => downloads(workbench));
onFiles((files) => busyWith(openFiles(files)));
onPastedHex(async (bytes) => openScript(await ask("pasted", bytes)));
byId("edit-listing").addEventListener("click", editListing);
byId("edit-decompiled").addEventListener("click", editDecompiled);
byId("share").addEventListener("click", () => attempt(share()));
addEventListener("hashchange", () => busyWith(openLink()));

documents.onChange = () => {
  // A link that stayed in the address bar would open again at each reload.
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  show();
};
show();
busyWith(openLink());

function show(): void {
  const { current } = documents;
  const others = documents.in(current.folder).filter((doc) => doc !== current);
  showDocuments(documents);
  folders.follow();
  workbench.follow(current, current.folder ? others.map(({ script }) => script) : []);
}

function openExample({ script, view }: Example): void {
  const name = freeName(script.name, documents.namesIn());
  documents.open(new Doc({ script: { ...script, name }, mode: documents.current.mode }));
  workbench.choose(view);
}

async function openFiles(files: File[]): Promise<void> {
  const opened = await ask("open", files);
  if ("script" in opened) openScript(opened.script);
  else await folders.open(opened);
}

function openScript(script: Script): void {
  documents.addOnce({ script, mode: documents.current.mode });
}

function editListing(): void {
  const { script, mode } = documents.current;
  const content = workbench.output?.listing;
  if (content === undefined) return;
  const name = withExtension(script.name, EXTENSIONS[script.format].assembly);
  addBeside({ script: { name, format: script.format, content }, mode });
}

function editDecompiled(): void {
  const { name, format } = documents.current.script;
  const { bytes, verdict } = workbench.output?.decompiled ?? {};
  if (!bytes) return;
  addBeside({
    script: { name: withExtension(name, EXTENSIONS[format].source), format, ...decode(bytes) },
    mode: MODE_OF[verdict ?? "not-identical"],
  });
  workbench.choose("listing");
}

/** Adds a document to the folder of the open one, where it displaces no member. */
function addBeside({ script, mode }: Saved): void {
  const { folder } = documents.current;
  const name = freeName(script.name, folders.takenNames(folder));
  documents.add(new Doc({ script: { ...script, name }, mode }, folder));
}

async function share(): Promise<void> {
  const { folder } = documents.current;
  const contents = folder
    ? `It holds only this script: the rest of ${folder.name} stays behind, so the script may not compile for others.`
    : "The script is inside the link itself.";
  history.replaceState(null, "", await toFragment(documents.current));
  try {
    await navigator.clipboard.writeText(location.href);
    toast(`Link copied. ${contents}`);
  } catch {
    toast(`The link is in the address bar. ${contents}`);
  }
}

async function openLink(): Promise<void> {
  const shared = await fromFragment(location.hash);
  if (!shared) return;
  // After Share and a reload, the link is to the open document, which may be in a folder.
  const { script } = documents.current;
  if (script.name !== shared.script.name || !haveSameBytes(script, shared.script))
    documents.addOnce(shared);
  documents.edit({ mode: shared.mode });
}
