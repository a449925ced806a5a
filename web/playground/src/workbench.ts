/** The open document and its views: keeps what is shown in step with what is typed and chosen. */

import type { Diagnostic, Format, Mode } from "#bytewright";
import { ask } from "./backend.js";
import { busyWith } from "./busy.js";
import type { Doc } from "./doc.js";
import { byId } from "./dom.js";
import { link } from "./editors/link.js";
import { SourceEditor } from "./editors/source-editor.js";
import { TextPane } from "./editors/text-pane.js";
import { dump, dumpLine } from "./hex.js";
import type { Saved } from "./saved.js";
import { EXTENSIONS, type Script, isText, withExtension } from "./script.js";
import { toast } from "./toast.js";
import { showDecompiled } from "./views/decompiled.js";
import { showDifferences } from "./views/differences.js";
import { onFunction, showGraph } from "./views/graph.js";
import { showProblems } from "./views/problems.js";
import { RunView } from "./views/run.js";
import { showChoices, showState } from "./views/state.js";
import { onTab } from "./views/tabs.js";
import type { Analysis, Job, Output, View } from "./worker/analyse.js";

/** How long the keys must rest before the text is compiled, in milliseconds. */
const TYPING_PAUSE = 150;

export class Workbench {
  /** What is to be shown. It is replaced whole on each change, so an old answer is easily told. */
  job: Job = {
    script: { name: "", format: "gs2", content: "" },
    mode: "corrected",
    view: "listing",
  };
  /** What the views show: the output of this document, or while it has errors, of an earlier text. */
  output?: Output;
  /** The analysis of `job`, once it has come. */
  analysis?: Analysis;

  private readonly editor = new SourceEditor("editor", (content) => this.edit({ content }));
  private readonly hex = new TextPane("hex", "Bytes");
  private readonly listing = new TextPane("listing-text", "Disassembly");
  private readonly run = new RunView(
    () => this.job,
    (line) => this.editor.selectLine(line),
  );
  private doc?: Doc;
  private working = false;

  /** `onEdit` gets the user's changes to the document, which come back through `follow`. */
  constructor(private readonly onEdit: (change: Partial<Saved>) => void) {
    this.hex.setLanguage("hex");
    this.listing.setLanguage("assembly");
    onTab((view) => {
      this.choose(view);
      if (view === "run") this.run.start();
    });
    onFunction((drawn) => this.update({ drawn }));
    onChoice("npc", (npc) => this.update({ npc: Number(npc) }));
    onChoice("mode", (mode) => onEdit({ mode: mode as Mode }));
    onChoice("format", (format) => this.changeFormat(format as Format));
    onFormat(() => busyWith(this.formatSource()));
  }

  /** Shows a document, with the `edits` that its folder has besides. */
  follow(doc: Doc, edits: Script[]): void {
    const { script, mode, folder } = doc;
    const change = { script, mode, folder: folder && { id: folder.id, edits } };
    if (doc !== this.doc) {
      this.load(doc);
      this.update({ ...change, npc: undefined, drawn: undefined, earlier: undefined });
    } else if (script.content !== this.job.script.content) {
      this.update(change, TYPING_PAUSE);
    } else {
      this.update(change);
    }
  }

  choose(view: View): void {
    if (view !== this.job.view) byId("output").classList.add("pending");
    this.update({ view });
  }

  focus(): void {
    this.editor.selectLine(1);
  }

  private get input(): TextPane {
    return isText(this.job.script) ? this.editor : this.hex;
  }

  private load(doc: Doc): void {
    const { content, format } = doc.script;
    this.doc = doc;
    this.editor.open(doc, typeof content === "string" ? content : "");
    this.editor.setLanguage(format);
    if (typeof content !== "string") this.hex.setText(dump(content));
    this.output = undefined;
    byId("output").classList.add("pending");
  }

  private edit(change: Partial<Script>): void {
    // The hidden editor may still have the keyboard while bytes are shown.
    if (isText(this.job.script)) this.onEdit({ script: { ...this.job.script, ...change } });
  }

  private async formatSource(): Promise<void> {
    const { doc } = this;
    const { script, folder } = this.job;
    const text = await ask("format", { script, folder });
    // What was typed meanwhile must not be lost.
    if (doc !== this.doc || script.content !== this.job.script.content) return;
    if (text === script.content) toast("It is formatted already.");
    else this.editor.reformat(text);
  }

  private changeFormat(format: Format): void {
    const { script, folder } = this.job;
    // Under another name, it would no longer stand for a member.
    const name = folder ? script.name : withExtension(script.name, EXTENSIONS[format].source);
    this.edit({ format, name });
  }

  private update(change: Partial<Job>, delay = 0): void {
    this.job = { ...this.job, ...change };
    this.analysis = undefined;
    showChoices(this.job);
    this.run.dropIfOutdated();
    busyWith(this.analyseAfter(delay));
  }

  private async analyseAfter(delay: number): Promise<void> {
    const { job } = this;
    await new Promise((resolve) => setTimeout(resolve, delay));
    if (job === this.job) await this.analyse();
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
    }
  }

  private show(analysis: Analysis): void {
    const { report, output, outdated, npc } = analysis;
    const { script, mode, view, earlier } = this.job;
    this.analysis = analysis;
    this.output = output ?? outdated;
    this.job = { ...this.job, npc, earlier: output ? { script, mode } : earlier };

    const hasModes = report.format === "gs2" && report.kind === "source";
    const hasDifferences = hasModes && isText(script);
    byId("format-source").hidden = !isText(script) || report.kind !== "source";
    byId("mode").hidden = !hasModes;
    byId("differences-tab").hidden = !hasDifferences;
    byId("run-tab").hidden = report.format !== "gs2" || report.kind === "assembly";
    if ((view === "differences" || view === "run") && byId(`${view}-tab`).hidden) {
      this.choose("listing");
      return;
    }

    if (isText(script)) {
      this.editor.setLanguage(report.kind === "assembly" ? "assembly" : report.format);
      this.editor.underline(report.diagnostics);
      this.editor.markDiffering(differingLines(output));
    }
    showProblems(report, {
      show: (diagnostic) => this.goTo(diagnostic),
      // The place of a fix is right only for the text that it was found in.
      fix: (fix) => this.analysis && this.editor.apply(fix),
    });
    showState(script, analysis);
    if (this.output) this.showOutput(this.output);
    byId("output").classList.remove("pending");
    link(this.input, this.listing, output);
  }

  private showOutput(output: Output): void {
    const { listing, listingLines, originLines, decompiled, graph, differences } = output;
    const differing = new Set(differingLines(output));
    this.listing.setText(listing);
    this.listing.markDiffering([
      ...listingLines.filter((_, index) => differing.has(originLines[index] ?? 0)),
    ]);
    if (decompiled) showDecompiled(decompiled);
    if (graph) showGraph(output.functions, graph);
    if (differences && this.job.view === "differences")
      showDifferences(differences, this.job.mode, (line) => this.editor.selectLine(line));
  }

  private goTo({ range, instruction, offset }: Diagnostic): void {
    const listed = instruction === null ? undefined : this.output?.listingLines[instruction];
    if (range && !isText(this.job.script)) {
      this.hex.selectLine(dumpLine(range.start.offset));
    } else if (range) {
      this.editor.select(range.start.utf16, range.end.utf16);
    } else if (listed) {
      if (this.job.view !== "listing") this.choose("listing");
      this.listing.selectLine(listed);
    } else if (offset !== null && !isText(this.job.script)) {
      this.hex.selectLine(dumpLine(offset));
    }
  }
}

function onChoice(id: string, choose: (value: string) => void): void {
  byId(id).addEventListener("change", ({ target }) => choose((target as HTMLInputElement).value));
}

function onFormat(format: () => void): void {
  const button = byId("format-source");
  button.addEventListener("click", format);
  addEventListener("keydown", (event) => {
    // On a Mac these keys give another letter.
    const isF = event.key === "F" || (event.code === "KeyF" && !/^[a-z]$/i.test(event.key));
    if (!isF || !event.shiftKey || !event.altKey || event.ctrlKey || button.hidden) return;
    event.preventDefault();
    format();
  });
}

function differingLines(output?: Output): number[] {
  return output?.differences?.lines.map(({ line }) => line) ?? [];
}
