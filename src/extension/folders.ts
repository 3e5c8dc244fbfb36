import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { LoopError } from '../core/errors.ts';
import { unique } from '../core/text.ts';
import { findCheckout } from '../system/paths.ts';
import { plain } from './view/plain.ts';

export function openFolders(): vscode.WorkspaceFolder[] {
  return (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file' && existsSync(uri.fsPath));
}

export function openCheckouts(): string[] {
  return unique(openFolders().flatMap(({ uri }) => findCheckout(uri.fsPath) ?? []));
}

/** Such as " · shop", to follow a run's status. Empty unless several checkouts are open. */
export function whichCheckout(checkout: string): string {
  return openCheckouts().length > 1 ? ` · ${plain(basename(checkout), 40)}` : '';
}

/** The folder that holds `file`, else the only one, else the one that the user picks. */
export async function chooseFolder(file?: vscode.Uri): Promise<string> {
  const [first, ...others] = openFolders();
  if (!first) throw new LoopError('input', 'Loop works in a project. Open its folder first.', { fix: 'folder' });
  const folder =
    (file && vscode.workspace.getWorkspaceFolder(file)) ??
    (others.length === 0 ? first : await vscode.window.showWorkspaceFolderPick({ placeHolder: 'Which folder?' }));
  if (!folder) throw new vscode.CancellationError();
  return folder.uri.fsPath;
}
