import { lstatSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import type * as vscode from 'vscode';
import { saveFile } from '../config/saving.ts';
import { LoopError } from '../core/errors.ts';
import { bundled } from '../system/bundle.ts';
import { readIfPresent } from '../system/files.ts';
import { dataFolder } from '../system/paths.ts';
import { INSTALLED_TOOL, toolTarget } from './names.ts';

const MARK = "Written by Loop's extension, which keeps it up to date.";
const isWindows = process.platform === 'win32';

/** Writes a launcher that runs this extension's copy of the CLI on the editor's own Node. */
export async function installTool(context: vscode.ExtensionContext): Promise<{ path: string; isOnPath: boolean }> {
  const path = toolPath();
  if (lstatSync(path, { throwIfNoEntry: false }) && !isOurs(path)) {
    throw new LoopError(
      'input',
      `${path} is there already, and Loop did not write it. Remove it first, or keep using it.`,
    );
  }
  saveFile(path, launcher(), 0o755);
  const isOnPath = (process.env.PATH ?? '').split(delimiter).includes(dirname(path));
  if (!isOnPath) context.environmentVariableCollection.append('PATH', delimiter + dirname(path));
  await context.globalState.update(INSTALLED_TOOL, toolTarget(context));
  return { path, isOnPath };
}

/** Follows an update. A launcher that the user has removed stays removed. */
export async function refreshTool(context: vscode.ExtensionContext): Promise<void> {
  if (context.globalState.get(INSTALLED_TOOL, toolTarget(context)) === toolTarget(context)) return;
  if (isOurs(toolPath())) await installTool(context);
  else await context.globalState.update(INSTALLED_TOOL, undefined);
}

function toolPath(): string {
  return isWindows ? join(dataFolder(), 'bin', 'loop-cursor.cmd') : join(homedir(), '.local', 'bin', 'loop-cursor');
}

function isOurs(path: string): boolean {
  return readIfPresent(path)?.includes(MARK) ?? false;
}

function launcher(): string {
  const words = [process.execPath, bundled('cli.js')];
  if (isWindows) {
    const command = words.map((word) => `"${word.replaceAll('%', '%%')}"`).join(' ');
    return ['@echo off', `rem ${MARK}`, 'setlocal', 'set ELECTRON_RUN_AS_NODE=1', `${command} %*`, ''].join('\r\n');
  }
  const [node, cli] = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  // An editor that comes as an AppImage is there only while it runs.
  const lines = [`node=${node}`, '[ -x "$node" ] || node=node', `ELECTRON_RUN_AS_NODE=1 exec "$node" ${cli} "$@"`];
  return ['#!/bin/sh', `# ${MARK}`, ...lines, ''].join('\n');
}
