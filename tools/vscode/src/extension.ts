import * as os from "node:os";
import * as vscode from "vscode";
import type { LanguageClientOptions } from "vscode-languageclient/node";
import { findProgram } from "./program";
import { Server } from "./server";

const NAME = "cujit-tidy";
const LANGUAGES = ["c", "cpp", "cuda-cpp", "cuda", "hip", "python", "cython"];
const DOCUMENTS = [
  ...LANGUAGES.flatMap((language) => [
    { scheme: "file", language },
    { scheme: "untitled", language },
  ]),
  // Without other extensions, VS Code takes most of these for plain text.
  { scheme: "file", pattern: "**/*.{cu,cuh,hip,pyx,pxd,pxi}" },
  // The server chooses which cells it is sent; this gives them hovers and fixes.
  { scheme: "vscode-notebook-cell", language: "python" },
  { scheme: "vscode-notebook-cell", language: "cython" },
];
const WATCHED = [
  "**/{.cujit-tidy,.clang-tidy,compile_commands.json}",
  "**/*.{c,C,cc,cpp,cxx,c++,cu,hip,h,hh,hpp,hxx,h++,cuh,inl,inc,ipp,tpp,tcc}",
  "**/*.{py,pyw,pyx,pxd,pxi}",
];

let server: Server | undefined;
/** Restarts take turns, so that there is never a second server. */
let turn = Promise.resolve();

export function activate(context: vscode.ExtensionContext): void {
  const { workspace } = vscode;
  const log = vscode.window.createOutputChannel(NAME, { log: true });
  let options: LanguageClientOptions | undefined;
  let requests = 0;

  function restart(): Promise<void> {
    const current = (options ??= clientOptions(context, log));
    const request = ++requests;
    turn = turn.then(async () => {
      await server?.stop();
      server = undefined;
      if (request !== requests) return;
      try {
        const chosen = command(context);
        log.info(`Running ${[chosen.program, ...chosen.args].join(" ")}`);
        server = new Server(chosen, current, report);
      } catch (error) {
        report(error instanceof Error ? error.message : String(error), false);
      }
    });
    return turn;
  }

  function report(cause: string, started: boolean): void {
    const message = `${NAME} ${started ? "stopped" : "cannot start"}: ${cause}`;
    log.error(message);
    // A notification would turn [text](command:...) in a path into a link.
    const plain = message.replaceAll("](", "] (");
    void vscode.window.showErrorMessage(plain, "Open Settings", "Restart").then((choice) => {
      if (choice === "Restart") void restart();
      else if (choice) {
        const ours = `@ext:${context.extension.id}`;
        void vscode.commands.executeCommand("workbench.action.openSettings", ours);
      }
    });
  }

  // A window with none of our files gets no server, and so no complaint.
  function startFor(document: vscode.TextDocument): void {
    if (!options && vscode.languages.match(DOCUMENTS, document)) void restart();
  }

  context.subscriptions.push(
    log,
    vscode.commands.registerCommand(`${NAME}.restart`, restart),
    workspace.onDidOpenTextDocument(startFor),
    workspace.onDidChangeConfiguration((change) => {
      if (options && change.affectsConfiguration(NAME)) void restart();
    }),
    workspace.onDidGrantWorkspaceTrust(() => {
      if (options) void restart();
    }),
  );
  workspace.textDocuments.forEach(startFor);
}

export function deactivate(): Promise<void> {
  return turn.then(() => server?.stop());
}

function clientOptions(
  context: vscode.ExtensionContext,
  outputChannel: vscode.LogOutputChannel,
): LanguageClientOptions {
  const fileEvents = WATCHED.map((glob) => vscode.workspace.createFileSystemWatcher(glob));
  context.subscriptions.push(...fileEvents);
  return {
    documentSelector: DOCUMENTS,
    diagnosticCollectionName: NAME,
    outputChannel,
    synchronize: { fileEvents },
  };
}

function command(context: vscode.ExtensionContext) {
  const { isTrusted, workspaceFolders = [] } = vscode.workspace;
  const settings = vscode.workspace.getConfiguration(NAME);
  const folders = workspaceFolders.map((folder) => folder.uri.fsPath);
  const base = folders[0] ?? os.homedir();
  const program = findProgram({
    // Until it is trusted, VS Code leaves out the workspace's own value.
    setting: settings.get<string | null>("path")?.trim() ?? "",
    bundled: context.asAbsolutePath("bundled/bin/cujit-tidy"),
    base,
    untrusted: isTrusted ? [] : folders,
  });

  const args = ["--lsp"];
  const checks = settings.get<string>("checks");
  const impact = settings.get<string>("minImpact");
  if (checks) args.push(`--checks=${checks}`);
  if (settings.get<boolean>("strict")) args.push("--strict");
  if (impact) args.push(`--min-impact=${impact}`);
  // A relative entry in PATH or LD_LIBRARY_PATH would reach the working folder.
  return { program, args, cwd: isTrusted ? base : context.extensionPath };
}
