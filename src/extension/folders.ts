import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { LoopError } from '../core/errors.ts';
import { unique } from '../core/text.ts';
import { findCheckout } from '../system/paths.ts';

export function openFolders(): vscode.WorkspaceFolder[] {
  return (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file' && existsSync(uri.fsPath));
}

export function openCheckouts(): string[] {
  return unique(openFolders().flatMap(({ uri }) => findCheckout(uri.fsPath) ?? []));
}

/** The folder that holds `file`, else the only one, else the one that the user picks. */
export async function chooseFolder(file?: vscode.Uri): Promise<string> {
  const [first, ...others] = openFolders();
  if (!first) throw new LoopError('input', 'Loop works in a project. Open its folder first.');
  const folder =
    (file && vscode.workspace.getWorkspaceFolder(file)) ??
    (others.length === 0 ? first : await vscode.window.showWorkspaceFolderPick({ placeHolder: 'Which folder?' }));
  if (!folder) throw new vscode.CancellationError();
  return folder.uri.fsPath;
}
