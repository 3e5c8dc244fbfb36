import * as vscode from 'vscode';
import type { RunState } from '../core/state.ts';
import { PHASES } from '../core/steps.ts';
import { COMMAND_PREFIX } from './names.ts';
import type { Run } from './run.ts';
import type { Runs } from './runs.ts';
import { headlineOf, inWords } from './view/headline.ts';
import { plain } from './view/plain.ts';
import { isTaken } from './view/traits.ts';

/** One item, for the run that matters most: one that needs the user, else one that is live, else the current one. */
export function showStatus(runs: Runs): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left);
  item.name = 'Loop';
  const update = (): void => {
    const { live, current } = runs;
    const needsUser = ({ state }: Run): boolean => headlineOf(state).tone === 'attention';
    const run = live.find(needsUser) ?? live.find((one) => one === current) ?? live[0] ?? current;
    if (!run || run.state.taken?.how === 'discarded') return item.hide();

    const headline = headlineOf(run.state);
    const words = (headline.tone === 'busy' && phaseOf(run.state)) || inWords(headline);
    const label = `Loop: ${words}${live.length > 1 ? ` (+${live.length - 1})` : ''}`;
    const warns = ['attention', 'bad'].includes(headline.tone) && !isTaken(run.state);
    item.text = `$(${headline.icon}${headline.tone === 'busy' ? '~spin' : ''}) ${label}`;
    item.tooltip = plain(run.state.goal);
    item.accessibilityInformation = { label };
    item.backgroundColor = warns ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    item.command = { title: 'Show Run', command: `${COMMAND_PREFIX}showRun`, arguments: [run.id] };
    item.show();
  };
  return vscode.Disposable.from(item, runs.onDidChange(update));
}

/** Such as "implement 7/11, cycle 2". */
function phaseOf({ timeline, cycle }: RunState): string | undefined {
  const phase = timeline.findLast((entry) => entry.phase)?.phase;
  if (!phase) return undefined;
  return `${phase} ${PHASES.indexOf(phase) + 1}/${PHASES.length}${cycle > 1 ? `, cycle ${cycle}` : ''}`;
}
