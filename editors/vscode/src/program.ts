/** Finds out whether a program can be the language server. */

import { execFile } from "node:child_process";

const INSTALL = "run `cargo install --locked --path crates/cli` in a checkout of Bytewright";

/** What the user must do first, if anything. */
export function whyUnusable(command: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(command, ["lsp", "--help"], { timeout: 30_000 }, (error) => {
      if (!error) resolve(undefined);
      else if (typeof error.code === "number")
        resolve(`"${command}" has no language server. To update it, ${INSTALL}.`);
      else
        resolve(
          `"${command}" was not found or cannot be run, so there is only highlighting. ` +
            `To install it, ${INSTALL}. If you have it, give its path in the setting bytewright.path.`,
        );
    });
  });
}
