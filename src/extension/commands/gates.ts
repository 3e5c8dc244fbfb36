import * as vscode from 'vscode';
import { listSome } from '../../core/text.ts';
import { dryGate, hooksDiff, hooksStatus, restoreHooks, writeRulesAndHooks } from '../../engine/hooks.ts';
import { chooseFolder } from '../folders.ts';
import { askFor, notify, whileShowing } from '../messages.ts';
import { type Commands, onRun } from './command.ts';

export const GATES: Commands = {
  async gate({ hosts }, typed) {
    const cwd = await chooseFolder();
    const prompt = 'A bash command. Loop says what the gates would make of it, and runs nothing.';
    const command =
      typeof typed === 'string' ? typed : await askFor({ title: 'Loop: Try the Gates on a Command', prompt });
    const decision = await dryGate(await hosts.at(cwd), cwd)(command);
    if (decision.verdict === 'allow') notify('info', 'No gate objects.');
    else notify('warning', `${decision.gate} would ${decision.verdict}. ${decision.reason}`);
  },
  writeRulesAndHooks: onRun('stored', async ({ folder }) => {
    for (const file of await whileShowing('writing rules and hooks', () => writeRulesAndHooks(folder))) {
      await vscode.window.showTextDocument(vscode.Uri.file(file), { preview: false });
    }
  }),
  hooksStatus: onRun('stored', ({ folder }) => {
    const { installed, hasOwnHooks, problems } = hooksStatus(folder);
    const sentences = [
      installed.length > 0
        ? `In the worktree now: ${listSome(installed)}.`
        : "None of Loop's files are in the worktree now.",
      hasOwnHooks ? "The project's own hooks run beside Loop's." : 'The project has no hooks of its own.',
    ];
    notify(problems.length > 0 ? 'warning' : 'info', [...sentences, ...problems].join(' '));
  }),
  hooksDiff: onRun('stored', async ({ folder }, { documents }) =>
    documents.showText('Rules and hooks.diff', await hooksDiff(folder)),
  ),
  hooksRestore: onRun('ended', async ({ folder }) =>
    notify(
      'info',
      (await restoreHooks(folder)) ? "The project's own files are back." : 'There was nothing to restore.',
    ),
  ),
};
