import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { LoopError } from '../../core/errors.ts';
import { recentEvents } from '../../store/events.ts';
import type { Run } from '../run.ts';
import { fileWithin, worktreeOf } from '../run-files.ts';
import { type Commands, onRun } from './command.ts';

const MAX_LOG_EVENTS = 2000;

export const INSPECTING: Commands = {
  showRun: onRun('stored', async (run, { sidebar }) => {
    sidebar.turnTo(run);
    await sidebar.focus();
  }),
  showOlderRuns: ({ runs }) => runs.showMore(),
  showOutput: ({ log }) => log.show(),
  showLog: onRun('stored', ({ folder, id }, { documents }) => {
    const lines = recentEvents(folder, MAX_LOG_EVENTS).map(
      ({ at, kind, text }) =>
        `${new Date(at).toTimeString().slice(0, 8)} ${kind.padEnd(7)} ${text.replaceAll('\n', '\n\t')}`,
    );
    return documents.showText(
      `${id}.log`,
      [`The latest events. All are in ${folder.file('events.jsonl')}`, '', ...lines, ''].join('\n'),
    );
  }),
  diff: onRun('changed', (run, { documents }) => documents.showChanges(run)),
  openPlan: onRun('planned', ({ folder }, { documents }) => documents.openFile(folder.path, 'artifacts/plan.md')),
  openReport: onRun('stored', ({ folder }) => {
    const report = fileWithin(folder.path, 'report.md');
    if (!report) throw new LoopError('input', 'The report is written when the run ends.');
    // Unlike the artifacts, it holds no markup but Loop's own.
    return vscode.commands.executeCommand('markdown.showPreview', vscode.Uri.file(report));
  }),
  openWorktree: onRun('tryable', (run) =>
    vscode.commands.executeCommand('vscode.openFolder', workingFolderOf(run), { forceNewWindow: true }),
  ),
  openTerminal: onRun('tryable', (run) =>
    vscode.window.createTerminal({ name: 'Loop worktree', cwd: workingFolderOf(run) }).show(),
  ),
};

function workingFolderOf(run: Run): vscode.Uri {
  const folder = join(worktreeOf(run), run.state.folder);
  if (existsSync(folder)) return vscode.Uri.file(folder);
  throw new LoopError('input', `This run has no worktree now. Its work is on the branch ${run.state.branch}.`);
}
