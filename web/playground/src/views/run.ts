/** What a script writes when it runs. It runs only when asked to, never as it is typed. */

import type { Run, StackFrame } from "#bytewright";
import { ask } from "../backend.js";
import { busyWith } from "../busy.js";
import { button, byId, counted, element, message } from "../dom.js";
import type { Job } from "../worker/analyse.js";
import type { RunJob, RunResult } from "../worker/run.js";

export class RunView {
  /** The run that is shown or awaited. */
  private started?: RunJob;

  constructor(
    private readonly currentJob: () => Job,
    private readonly selectLine: (line: number) => void,
  ) {
    byId("run-form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.start();
    });
  }

  start(): void {
    const { script, mode, npc } = this.currentJob();
    const seconds = Math.max(0, byId("run-seconds", HTMLInputElement).valueAsNumber || 0);
    const trace = byId("run-trace", HTMLInputElement).checked;
    const job = (this.started = { script, mode, npc, seconds, trace });
    show([], "Running…");
    busyWith(ask("run", job).then((result) => job === this.started && this.showResult(result)));
  }

  /** The output of one text must not stand beside another. */
  dropIfOutdated(): void {
    const { script, mode, npc } = this.currentJob();
    const { started } = this;
    if (started?.script.content === script.content && started.mode === mode && started.npc === npc)
      return;
    this.started = undefined;
    show([], "Choose Run to see what this script writes with echo.");
  }

  private showResult({ run, omittedLines, problems }: RunResult): void {
    const rows = (run?.lines ?? []).map(({ kind, seconds, text }) =>
      element("li", kind, kind === "trace" ? `[${seconds} s] ${text}` : text),
    );
    if (omittedLines) rows.push(element("li", "trace", `… ${counted(omittedLines, "more line")}`));
    for (const { severity, message: text } of problems)
      rows.push(element("li", severity, ...message(`${severity}: ${text}`)));
    rows.push(...(run?.callStack ?? []).map((frame) => this.frameRow(frame)));
    show(rows, run ? summary(run) : "The script did not start.");
  }

  private frameRow({ function: name, line, instruction }: StackFrame): HTMLLIElement {
    const place =
      line === null
        ? `instruction ${instruction}`
        : button("quiet", () => this.selectLine(line), `line ${line}`);
    return element("li", "error", `  in ${name ?? "top-level code"} at `, place);
  }
}

function show(rows: HTMLElement[], status: string): void {
  byId("run-lines").replaceChildren(...rows);
  byId("run-summary").textContent = status;
}

function summary({ steps, seconds, waiting, engineCalls }: Run): string {
  const calls = engineCalls.map(({ name }) => name).join(", ");
  const sentences = [
    `Ran ${counted(steps, "step")}.`,
    waiting > 0 && `Stopped at ${seconds} s with ${counted(waiting, "event")} to come.`,
    calls && `Calls that need the game did nothing and gave 0: ${calls}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
