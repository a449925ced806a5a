/** The playground: connects the ways of getting a script to the workbench that shows it. */

import { ask } from "./backend.js";
import { byId } from "./dom.js";
import { downloads } from "./downloads.js";
import { EXAMPLES } from "./examples.js";
import { onFiles, onPastedHex } from "./files.js";
import { setUpMenu } from "./menu.js";
import { EXTENSIONS, type Script, decode, withExtension } from "./script.js";
import { fromFragment, loadDraft, saveDraft, toFragment } from "./storage.js";
import { setUpTheme } from "./theme.js";
import { attempt, toast } from "./toast.js";
import { hideMembers, onMember, showMembers } from "./views/members.js";
import { Workbench } from "./workbench.js";

type Choices = Parameters<Workbench["load"]>[1];

const workbench = new Workbench();
/** The members of the open folder that have been edited, so that a look at another loses nothing. */
const editedMembers = new Map<string, Script>();

setUpTheme();
setUpMenu("examples", () =>
  EXAMPLES.map(({ script, view, ...item }) => ({
    ...item,
    action: () => openAlone(script, { view }),
  })),
);
setUpMenu("downloads", () => downloads(workbench));
onFiles((files) => attempt(openFiles(files)));
onPastedHex(async (bytes) => openAlone(await ask("pasted", bytes)));
onMember(
  (name) => attempt(openMember(name)),
  () => openAlone(workbench.job.script),
);
byId("edit-listing").addEventListener("click", editListing);
byId("edit-decompiled").addEventListener("click", editDecompiled);
byId("share").addEventListener("click", () => attempt(share()));
addEventListener("hashchange", () => attempt(openLink()));
workbench.onChange = () => {
  editedMembers.set(workbench.job.script.name, workbench.job.script);
  keep();
};

// The draft comes first even under a link, so that Undo leads back to it.
const draft = loadDraft();
workbench.load(draft?.script ?? EXAMPLES[0].script, { mode: draft?.mode ?? "corrected" });
attempt(openLink());

function open(script: Script, choices?: Choices): void {
  workbench.load(script, choices);
  keep();
}

function openAlone(script: Script, choices?: Choices): void {
  closeFolder();
  open(script, choices);
}

function closeFolder(): void {
  hideMembers();
  attempt(ask("closeFolder"));
}

/** Makes the open text the one that a reload brings back. Bytecode never displaces it. */
function keep(): void {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  if (typeof workbench.job.script.content === "string" && !saveDraft(workbench.job)) {
    toast("This browser will not store the text, so download it before you leave.");
  }
}

async function openFiles(files: File[]): Promise<void> {
  const opened = await ask("open", files);
  if ("script" in opened) {
    openAlone(opened.script);
    return;
  }
  const first = opened.members.find(
    ({ name, isScript }) => isScript && !/^DEFINE\.TXT$/i.test(name),
  )?.name;
  editedMembers.clear();
  showMembers(opened.name, opened.members, first);
  if (opened.warning) toast(opened.warning);
  if (first) await openMember(first);
}

/** Looking through a folder leaves the draft alone, until a member is edited. */
async function openMember(name: string): Promise<void> {
  workbench.load(await ask("member", name, [...editedMembers.values()]));
}

function editListing(): void {
  const { name, format } = workbench.job.script;
  const content = workbench.output?.listing ?? "";
  open({ name: withExtension(name, EXTENSIONS[format].assembly), format, content });
}

function editDecompiled(): void {
  const { name, format } = workbench.job.script;
  const { bytes, verdict } = workbench.output?.decompiled ?? {};
  if (!bytes) return;
  const script = { name: withExtension(name, EXTENSIONS[format].source), format, ...decode(bytes) };
  open(script, {
    mode: verdict === "identical-with-compat" ? "compat" : "corrected",
    view: "listing",
  });
}

async function share(): Promise<void> {
  history.replaceState(null, "", await toFragment(workbench.job));
  try {
    await navigator.clipboard.writeText(location.href);
    toast("Link copied. The script is inside the link itself.");
  } catch {
    toast("The link is in the address bar. The script is inside the link itself.");
  }
}

/** Opens the script of a share link. The user's own draft stays until they edit this one. */
async function openLink(): Promise<void> {
  const shared = await fromFragment(location.hash);
  if (!shared) return;
  closeFolder();
  workbench.load(shared.script, { mode: shared.mode });
}
