import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { EDITOR_SECTION } from '../config/setting-fields.ts';
import type { Flags } from '../config/settings.ts';
import type { Host } from '../engine/host.ts';
import { openFolders } from './folders.ts';
import { API_KEY } from './names.ts';

/** This window, as the engine sees it. */
export class Hosts {
  readonly #secrets: vscode.SecretStorage;

  constructor(secrets: vscode.SecretStorage) {
    this.#secrets = secrets;
  }

  async at(cwd: string, flags: Flags = {}): Promise<Host> {
    const given = vscode.workspace
      .getConfiguration(undefined, vscode.Uri.file(cwd))
      .inspect<Record<string, unknown>>(EDITOR_SECTION);
    const editor = {
      user: { ...given?.globalValue },
      workspace: { ...given?.workspaceValue, ...given?.workspaceFolderValue },
    };
    return { cwd, key: await this.key(), attended: true, flags, editor };
  }

  /** For what concerns the account rather than a project. */
  anywhere(): Promise<Host> {
    return this.at(openFolders()[0]?.uri.fsPath ?? homedir());
  }

  /** The stored key comes first: it is the only one that the user can replace without restarting the editor. */
  async key(): Promise<string | undefined> {
    return (await this.#secrets.get(API_KEY)) ?? keyFromEnvironment();
  }
}

export function keyFromEnvironment(): string | undefined {
  return process.env.CURSOR_API_KEY?.trim() || undefined;
}
