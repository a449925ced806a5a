/** Starts `bytewright lsp`, which does all the work. */

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { whyUnusable } from "./program";

const LANGUAGES = ["gs2", "soulfu", "bytewright-asm"];
const SETTING = "bytewright.path";

/** Each restart waits for the one before it. */
let running = Promise.resolve<LanguageClient | undefined>(undefined);

export function activate(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    vscode.commands.registerCommand("bytewright.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(SETTING)) restart();
    }),
    vscode.workspace.onDidOpenTextDocument(recogniseClass),
  );
  vscode.workspace.textDocuments.forEach(recogniseClass);
  restart();
}

export async function deactivate(): Promise<void> {
  await (await running)?.dispose();
}

function restart(): void {
  // The client reports its own failures.
  running = deactivate()
    .then(start, start)
    .catch(() => undefined);
}

async function start(): Promise<LanguageClient | undefined> {
  const command = vscode.workspace.getConfiguration().get(SETTING, "bytewright");
  const problem = await whyUnusable(command);
  if (problem !== undefined) {
    void explain(problem);
    return undefined;
  }
  const documentSelector = LANGUAGES.flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
  const server = { command, args: ["lsp"] };
  const client = new LanguageClient("bytewright", "Bytewright", server, { documentSelector });
  await client.start();
  return client;
}

async function explain(problem: string): Promise<void> {
  const choice = await vscode.window.showErrorMessage(problem, "Set the path", "Try again");
  if (choice === "Try again") restart();
  else if (choice) await vscode.commands.executeCommand("workbench.action.openSettings", SETTING);
}

/** A Graal server's classes are `.txt` files, which only their place tells from other text. */
function recogniseClass(document: vscode.TextDocument): void {
  const folder = dirname(document.fileName);
  if (
    document.languageId === "plaintext" &&
    basename(folder).toLowerCase() === "scripts" &&
    existsSync(join(folder, "..", "config", "serveroptions.txt"))
  ) {
    void vscode.languages.setTextDocumentLanguage(document, "gs2");
  }
}
