import { execFileSync } from "node:child_process";

/** Runs a program to its end and gives its output. It throws if the program fails. */
export function run(
  program: string,
  args: string[],
  cwd: string,
  env?: Record<string, string>,
): string {
  return execFileSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
}

/** Runs the npm that started this script; on Windows, `npm` itself is not a program. */
export function npm(args: string[], cwd: string): string {
  const script = process.env.npm_execpath;
  return script ? run(process.execPath, [script, ...args], cwd) : run("npm", args, cwd);
}
