import * as vscode from 'vscode';
import { type Fix, LoopError, messageOf } from '../core/errors.ts';
import { printable } from '../core/text.ts';
import { type Buttons, execute, notify } from './messages.ts';
import { inEditorWords } from './view/editor-words.ts';

/** Does `work`, and says whether it was done. A failure gets one message, with its fix as a button. */
export async function attempt(log: vscode.LogOutputChannel, work: () => unknown): Promise<boolean> {
  try {
    return (await work()) !== false;
  } catch (error) {
    if (error instanceof vscode.CancellationError) return false;
    if (error instanceof LoopError) {
      log.warn(printable(error.message));
      const buttons = buttonsFor(error.kind === 'auth' ? 'key' : error.fix, () => attempt(log, work));
      notify('error', inEditorWords(error.message), buttons);
    } else {
      log.error(error instanceof Error ? error : messageOf(error));
      notify('error', `Loop failed: ${messageOf(error)}`, { 'Show Log': () => log.show() });
    }
    return false;
  }
}

/** What an error or a finding of the doctor's says is wanted. */
export type Remedy = Fix | 'key' | 'trust' | 'reset';

/** @param retry Called once a fix has been made, so that nothing need be typed again. */
export function buttonsFor(remedy: Remedy | undefined, retry: () => unknown): Buttons {
  const fix = (command: string) => async () => (await execute(command)) && retry();
  const visit = (address: string) => () => vscode.env.openExternal(vscode.Uri.parse(address));
  const settings = { 'Open Settings': () => execute('openSettings') };
  const buttons: Record<Remedy, Buttons> = {
    key: { 'Sign In': fix('login'), 'Set API Key': fix('setApiKey') },
    model: { 'Choose Model': fix('models') },
    git: { 'Get Git': visit('https://git-scm.com/downloads') },
    node: { 'Get Node.js': visit('https://nodejs.org'), ...settings },
    trust: { 'Review Settings': fix('trust') },
    reset: { 'Clear Leftovers': fix('reset') },
    folder: { 'Open Folder': () => vscode.commands.executeCommand('vscode.openFolder') },
    settings,
  };
  return remedy ? buttons[remedy] : {};
}
