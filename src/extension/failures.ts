import * as vscode from 'vscode';
import { LoopError, messageOf } from '../core/errors.ts';
import { printable } from '../core/text.ts';
import { type Buttons, execute, notify } from './messages.ts';

/** Does `work`, and says whether it was done. A failure gets one message, with its fix as a button. */
export async function attempt(log: vscode.LogOutputChannel, work: () => unknown): Promise<boolean> {
  try {
    return (await work()) !== false;
  } catch (error) {
    if (error instanceof vscode.CancellationError) return false;
    if (error instanceof LoopError) {
      log.warn(printable(error.message));
      notify(
        'error',
        error.message,
        fixesFor(error, () => attempt(log, work)),
      );
    } else {
      log.error(error instanceof Error ? error : messageOf(error));
      notify('error', `Loop failed: ${messageOf(error)}`, { 'Show Log': () => log.show() });
    }
    return false;
  }
}

/** @param retry Called once a fix has been made, so that nothing need be typed again. */
export function fixesFor({ kind, message }: Pick<LoopError, 'kind' | 'message'>, retry: () => unknown): Buttons {
  const fix = (command: string) => async () => (await execute(command)) && retry();
  const visit = (address: string) => () => vscode.env.openExternal(vscode.Uri.parse(address));
  if (kind === 'auth') return { 'Sign In': fix('login'), 'Set API Key': fix('setApiKey') };
  if (/\bmodel\b.*Choose from|has no parameter|cannot be ".*Choose from/s.test(message))
    return { 'Choose Model': fix('models') };
  if (/git-scm\.com|Update git/.test(message)) return { 'Get Git': visit('https://git-scm.com/downloads') };
  if (/needs Node\.js/.test(message))
    return { 'Get Node.js': visit('https://nodejs.org'), 'Open Settings': () => execute('openSettings') };
  if (/loop-cursor trust/.test(message)) return { 'Review Settings': fix('trust') };
  if (/loop-cursor reset/.test(message)) return { 'Clear Leftovers': fix('reset') };
  if (/loopCursor\.|config\.json/.test(message)) return { 'Open Settings': () => execute('openSettings') };
  if (/Open its folder/.test(message))
    return { 'Open Folder': () => vscode.commands.executeCommand('vscode.openFolder') };
  return {};
}
