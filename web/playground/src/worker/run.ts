/** Runs a script, and cuts the result down to what the page can show. */

import type { Bytewright, Diagnostic, Run } from "#bytewright";
import { encode } from "../script.js";
import type { Job } from "./analyse.js";

/** The worker does nothing else meanwhile, so an endless loop must end soon. */
const STEPS = 50_000_000;
const MOST_LINES = 2000;
const LONGEST_LINE = 2000;
const MOST_FRAMES = 20;

export interface RunJob extends Pick<Job, "script" | "mode" | "npc"> {
  seconds: number;
  trace: boolean;
}

export interface RunResult {
  /** Absent if the script could not start. */
  run?: Run;
  omittedLines: number;
  /** What went wrong while it ran, or kept it from starting. */
  problems: Diagnostic[];
}

export function run(bytewright: Bytewright, { script, ...settings }: RunJob): RunResult {
  const { name, format } = script;
  const options = { ...settings, name, format, steps: STEPS };
  const { run, diagnostics } = bytewright.run(encode(script), options);
  const lines = (run?.lines.slice(0, MOST_LINES) ?? []).map((line) =>
    line.text.length > LONGEST_LINE
      ? { ...line, text: `${line.text.slice(0, LONGEST_LINE)}…` }
      : line,
  );
  return {
    run: run && { ...run, lines, callStack: run.callStack.slice(0, MOST_FRAMES) },
    omittedLines: (run?.lines.length ?? 0) - lines.length,
    problems: diagnostics.filter(
      ({ severity, code }) => severity === "error" || code === "missing-class",
    ),
  };
}
