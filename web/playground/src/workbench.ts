/** The open script and its views: keeps what is shown in step with what is typed and chosen. */

import type { Diagnostic, Format, Mode } from "#bytewright";
import { ask } from "./backend.js";
import { byId, counted } from "./dom.js";
import { link } from "./editors/link.js";
import { type Label, SourceEditor } from "./editors/source-editor.js";
import { TextPane } from "./editors/text-pane.js";
import { dump, dumpLine } from "./hex.js";
import { EXTENSIONS, type Script, withExtension } from "./script.js";
import { attempt } from "./toast.js";
import { showDecompiled } from "./views/decompiled.js";
import { showDifferenceCount, showDifferences } from "./views/differences.js";
import { onFunction, showGraph } from "./views/graph.js";
import { showProblems } from "./views/problems.js";
import { onTab, showTab } from "./views/tabs.js";
import type { Analysis, Job, Output } from "./worker/analyse.js";

/** How long the keys must rest before the text is compiled, in milliseconds. */
const TYPING_PAUSE = 150;

export class Workbench {
  /** Called when the user has changed the script or its mode. */
  onChange?: () => void;
  /** What is to be shown. It is replaced whole on each change, so an old answer is easily told. */
  job: Job = {
    script: { name: "", format: "gs2", content: "" },
    mode: "corrected",
    view: "listing",
  };
  /** The latest output of this script; while it has errors, that of an earlier text. */
  output?: Output;
  /** The analysis of `job`, once it has come. */
  analysis?: Analysis;

  private readonly editor = new SourceEditor("editor", (change) => this.edit(change, TYPING_PAUSE));
  private readonly hex = new TextPane("hex", "Bytes");
  private readonly listing = new TextPane("listing-text", "Disassembly");
  private readonly format = byId("format", HTMLSelectElement);
  private readonly npc = byId("npc", HTMLSelectElement);
  /** Of the text in the editor, which stays there while bytecode is open. */
  private editorLabel = labelOf(this.job.script);
  private timer?: number;
  private working = false;

  constructor() {
    this.hex.setLanguage("hex");
    this.listing.setLanguage("assembly");
    onTab((view) => this.update({ view }));
    onFunction((drawn) => this.update({ drawn }));
    this.npc.addEventListener("change", () => this.update({ npc: Number(this.npc.value) }));
    this.format.addEventListener("change", () => {
      const format = this.format.value as Format;
      this.edit({ format, name: withExtension(this.job.script.name, EXTENSIONS[format].source) });
    });
    byId("mode").addEventListener("change", ({ target }) => {
      this.update({ mode: (target as HTMLInputElement).value as Mode });
      this.onChange?.();
    });
  }

  load(script: Script, choices: Partial<Pick<Job, "mode" | "view">> = {}): void {
    let { content } = script;
    if (typeof content === "string")
      content = this.editor.load(content, this.editorLabel, labelOf(script));
    else this.hex.setText(dump(content));
    this.editor.setLanguage(script.format);
    this.output = undefined;
    this.update({ ...choices, script: { ...script, content }, npc: undefined, drawn: undefined });
  }

  private get isText(): boolean {
    return typeof this.job.script.content === "string";
  }

  private get input(): TextPane {
    return this.isText ? this.editor : this.hex;
  }

  private edit(change: Partial<Script>, delay = 0): void {
    this.update({ script: { ...this.job.script, ...change } }, delay);
    this.onChange?.();
  }

  private update(change: Partial<Job>, delay = 0): void {
    this.job = { ...this.job, ...change };
    if (this.isText) this.editorLabel = labelOf(this.job.script);
    this.analysis = undefined;
    this.showChoices();
    document.body.ariaBusy = "true";
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => attempt(this.analyse()), delay);
  }

  /** Keeps at most one job with the worker, so that fast typing cannot build up a queue. */
  private async analyse(): Promise<void> {
    if (this.working) return;
    this.working = true;
    try {
      while (!this.analysis) {
        const { job } = this;
        const analysis = await ask("analyse", job);
        if (job === this.job) this.show(analysis);
      }
    } finally {
      this.working = false;
      document.body.ariaBusy = "false";
    }
  }

  private showChoices(): void {
    const { script, mode, view } = this.job;
    byId("file-name").textContent = script.name;
    byId("editor").hidden = this.format.hidden = !this.isText;
    byId("hex").hidden = this.isText;
    this.format.value = script.format;
    for (const radio of byId("mode").querySelectorAll("input"))
      radio.checked = radio.value === mode;
    showTab(view);
  }

  private show(analysis: Analysis): void {
    const { report, output } = analysis;
    this.analysis = analysis;
    this.output = output ?? this.output;

    const hasModes = report.format === "gs2" && report.kind === "source";
    byId("mode").hidden = byId("differences-tab").hidden = !hasModes;
    if (!hasModes && this.job.view === "differences") {
      this.update({ view: "listing" });
      return;
    }

    if (this.isText) {
      this.editor.setLanguage(report.kind === "assembly" ? "assembly" : report.format);
      this.editor.underline(report.diagnostics);
    }
    showProblems(report, {
      show: (diagnostic) => this.goTo(diagnostic),
      // The place of a fix is right only for the text that it was found in.
      fix: (fix) => this.analysis && this.editor.apply(fix),
    });
    this.showState(analysis);
    if (output) this.showOutput(output);
    link(this.input, this.listing, output);
  }

  /** Says how large the output is, or why there is none. */
  private showState({ report, output }: Analysis): void {
    const note = byId("output-note");
    note.hidden = output !== undefined;
    if (this.output) note.textContent = "This is the output of the last text without errors.";
    else if (!this.isText) note.textContent = "This file cannot be read as bytecode.";
    else if (report.ok) note.textContent = "This file holds no script to compile.";
    else note.textContent = "There is no output until the errors are mended.";
    byId("output").classList.toggle("stale", !output);
    byId("output").classList.toggle("empty", !this.output);

    const sizes = output && [
      counted(output.bytecode.length, "byte"),
      counted(output.listingLines.length, "instruction"),
      counted(output.functions.length, "function"),
    ];
    byId("status").textContent = sizes?.join(" · ") ?? "No bytecode";
    this.npc.hidden = !output?.npc;
    this.npc.replaceChildren(
      ...(output?.npcs ?? []).map((npc) => new Option(`NPC ${npc}`, String(npc))),
    );
    this.npc.value = String(output?.npc);
    showDifferenceCount(output?.differences);
    this.editor.markDiffering(output?.differences?.map(({ line }) => line) ?? []);
  }

  private showOutput(output: Output): void {
    const { listing, listingLines, originLines, decompiled, graph, differences = [] } = output;
    const differing = new Set(differences.map(({ line }) => line));
    this.listing.setText(listing);
    this.listing.markDiffering([
      ...listingLines.filter((_, index) => differing.has(originLines[index] ?? 0)),
    ]);
    if (decompiled) showDecompiled(decompiled);
    if (graph) showGraph(output.functions, graph);
    if (this.job.view === "differences")
      showDifferences(differences, (line) => this.editor.selectLine(line));
  }

  private goTo({ range, instruction, offset }: Diagnostic): void {
    const listed = instruction === null ? undefined : this.output?.listingLines[instruction];
    if (range) {
      this.editor.select(range.start.utf16, range.end.utf16);
    } else if (listed) {
      if (this.job.view !== "listing") this.update({ view: "listing" });
      this.listing.selectLine(listed);
    } else if (offset !== null && !this.isText) {
      this.hex.selectLine(dumpLine(offset));
    }
  }
}

function labelOf({ name, format, latin1 }: Script): Label {
  return { name, format, latin1 };
}
