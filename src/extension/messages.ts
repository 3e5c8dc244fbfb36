import * as vscode from 'vscode';
import { printable } from '../core/text.ts';
import { COMMAND_PREFIX, IS_SIGNED_IN } from './names.ts';
import { plain } from './view/plain.ts';

const ONE_LINE = 55;

/** What each button does, by its title. */
export type Buttons = Record<string, () => unknown>;

/** Every notification goes through here, so that none can hold a link. Nothing waits for it to be closed. */
export function notify(level: 'info' | 'warning' | 'error', text: string, buttons: Buttons = {}): void {
  const { showInformationMessage, showWarningMessage, showErrorMessage } = vscode.window;
  const show = { info: showInformationMessage, warning: showWarningMessage, error: showErrorMessage }[level];
  const titles = Object.keys(buttons);
  // Without a button, the editor shows only the first line.
  if (titles.length === 0 && text.length > ONE_LINE) titles.push('OK');
  void show(plain(text, 900), ...titles).then((title) => title && buttons[title]?.());
}

/** Asks in a dialog. Cancelling it cancels the command. */
export async function confirm<Choice extends string>(
  question: string,
  detail: string,
  ...choices: Choice[]
): Promise<Choice> {
  const options = { modal: true, detail: printable(detail) };
  return given(await vscode.window.showWarningMessage(plain(question), options, ...choices));
}

/** Asks for one line that is not blank, unless `validateInput` says otherwise. */
export async function askFor(options: vscode.InputBoxOptions): Promise<string> {
  const validateInput = (text: string): vscode.InputBoxValidationMessage | undefined =>
    text === '' || text.trim()
      ? undefined
      : { message: 'This is blank.', severity: vscode.InputBoxValidationSeverity.Error };
  const text = given(await vscode.window.showInputBox({ ignoreFocusOut: true, validateInput, ...options })).trim();
  return options.validateInput ? text : given(text || undefined);
}

export async function pick<Item extends vscode.QuickPickItem>(title: string, items: Item[]): Promise<Item> {
  const options = { title, matchOnDescription: true, matchOnDetail: true, ignoreFocusOut: true };
  return given(await vscode.window.showQuickPick(items, options));
}

/** The user's answer. If they gave none, the command ends quietly. */
export function given<Answer>(answer: Answer | undefined): Answer {
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}

/** Shows in the status bar that something is under way. */
export async function whileShowing<Result>(title: string, work: () => Promise<Result>): Promise<Result> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: `Loop: ${title}` }, work);
}

/** The editor sees no command that Loop runs for itself, nor whether one has worked. */
export function tickSignIn(): void {
  void vscode.commands.executeCommand('setContext', IS_SIGNED_IN, true);
}

/** Runs one of Loop's commands. True if it was carried out; it has told the user if not. */
export async function execute(name: string, target?: unknown): Promise<boolean> {
  return vscode.commands.executeCommand<boolean>(COMMAND_PREFIX + name, target);
}
