// Activation only leaves word with the editor. The rest of Loop loads when something first needs it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { LOOP_FOLDER } from '../system/paths.ts';
import { openCheckouts } from './folders.ts';
import type { Loop } from './loop.ts';
import {
  COMMAND_PREFIX,
  DOCUMENT_SCHEME,
  INSTALLED_TOOL,
  RUNS_VIEW,
  SIDEBAR_VIEW,
  SPEC_FILES,
  toolTarget,
} from './names.ts';
import type { TreeNode } from './tree.ts';

const LOOK_EVERY_MS = 2000;

let loading: Promise<Loop> | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const treeChanges = new vscode.EventEmitter<void>();
  const load = (): Promise<Loop> =>
    (loading ??= import('./loop.ts').then(({ Loop }) => new Loop(context, treeChanges)));
  const { contributes } = context.extension.packageJSON as { contributes: { commands: { command: string }[] } };

  context.subscriptions.push(
    treeChanges,
    ...contributes.commands.map(({ command }) =>
      vscode.commands.registerCommand(command, async (target: unknown) =>
        (await load()).execute(command.slice(COMMAND_PREFIX.length), target),
      ),
    ),
    vscode.window.registerWebviewViewProvider(SIDEBAR_VIEW, {
      resolveWebviewView: async (view) => (await load()).sidebar.open(view),
    }),
    vscode.window.registerTreeDataProvider<TreeNode>(RUNS_VIEW, {
      onDidChangeTreeData: treeChanges.event,
      getTreeItem: (node) => node,
      getChildren: async (node) => (node ? node.children?.() : (await load()).tree.roots()),
    }),
    vscode.workspace.registerTextDocumentContentProvider(DOCUMENT_SCHEME, {
      provideTextDocumentContent: async (uri) => (await load()).documents.read(uri),
    }),
    onceNeeded(context, () => void load()),
  );
}

/** The editor allows about five seconds. What a run has not put away by then, its resume does. */
export async function deactivate(): Promise<void> {
  await (await loading)?.ownership.release();
}

/** Calls `load` when there is a run to show, a spec to check, or a command-line tool that an update has left behind. */
function onceNeeded(context: vscode.ExtensionContext, load: () => void): vscode.Disposable {
  const isNeeded = (): boolean =>
    openCheckouts().some((checkout) => existsSync(join(checkout, LOOP_FOLDER, 'runs'))) ||
    vscode.workspace.textDocuments.some((document) => vscode.languages.match(SPEC_FILES, document) > 0) ||
    context.globalState.get(INSTALLED_TOOL, toolTarget(context)) !== toolTarget(context);
  // The first look waits too, so that the editor starts undisturbed.
  const timer = setInterval(() => {
    if (!loading && isNeeded()) load();
    if (loading) clearInterval(timer);
  }, LOOK_EVERY_MS);
  return new vscode.Disposable(() => clearInterval(timer));
}
