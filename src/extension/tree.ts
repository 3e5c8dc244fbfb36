import { readdirSync } from 'node:fs';
import * as vscode from 'vscode';
import { savepointLabel } from '../core/summary.ts';
import { oneLine } from '../core/text.ts';
import { savepointsOf } from '../store/savepoints.ts';
import { whichCheckout } from './folders.ts';
import { COMMAND_PREFIX } from './names.ts';
import type { Tone } from './protocol.ts';
import type { Run } from './run.ts';
import type { Runs } from './runs.ts';
import { throttled } from './throttled.ts';
import { headlineOf, inWords } from './view/headline.ts';
import { nameOf, startOf } from './view/run-name.ts';
import { TRAITS } from './view/traits.ts';

/** A menu hands its command the node, which therefore says what it stands for. */
export interface TreeNode extends vscode.TreeItem {
  runId?: string;
  savepoint?: number;
  children?: () => TreeNode[];
}

const { Collapsed } = vscode.TreeItemCollapsibleState;
const COLORS: Record<Tone, string> = {
  busy: 'progressBar.background',
  attention: 'list.warningForeground',
  good: 'testing.iconPassed',
  bad: 'testing.iconFailed',
  neutral: 'icon.foreground',
};

/** The runs, a page at a time. What lies in a run is read when it is unfolded. */
export class RunTree {
  readonly #runs: Runs;

  constructor(runs: Runs, changes: vscode.EventEmitter<void>) {
    this.#runs = runs;
    const redraw = throttled(200, () => changes.fire());
    const looksOf = (state: Run['state']): string => JSON.stringify([headlineOf(state), state.serial, state.taken]);
    runs.onDidChange((change) => {
      if (!change || change.before === change.run.state || looksOf(change.before) !== looksOf(change.run.state))
        redraw();
    });
  }

  async roots(): Promise<TreeNode[]> {
    await this.#runs.ready;
    const more: TreeNode = {
      label: 'Show older runs',
      iconPath: new vscode.ThemeIcon('ellipsis'),
      command: { title: 'Show Older Runs', command: `${COMMAND_PREFIX}showOlderRuns` },
    };
    return [...this.#runs.all.map(runNode), ...(this.#runs.hasMore ? [more] : [])];
  }
}

function runNode(run: Run): TreeNode {
  const { state, id, folder } = run;
  const headline = headlineOf(state);
  const taken = state.taken && state.taken.how !== 'discarded' ? `, ${state.taken.how}` : '';
  const status = inWords(headline) + taken + whichCheckout(folder.checkout);
  const started = startOf(state, vscode.env.language);
  return {
    id,
    runId: id,
    label: nameOf(state, 40),
    description: status,
    tooltip: `${oneLine(state.goal, 500)}\n\n${status}\n${started}, on ${oneLine(state.branch)}`,
    iconPath: new vscode.ThemeIcon(
      headline.tone === 'busy' ? 'loading~spin' : headline.icon,
      new vscode.ThemeColor(COLORS[headline.tone]),
    ),
    contextValue: Object.entries(TRAITS)
      .flatMap(([trait, holds]) => (holds(state) ? [trait] : []))
      .join(' '),
    command: { title: 'Show Run', command: `${COMMAND_PREFIX}showRun`, arguments: [id] },
    collapsibleState: Collapsed,
    children: () => [
      { id: `${id}/savepoints`, label: 'Savepoints', collapsibleState: Collapsed, children: () => savepointNodes(run) },
      ...['artifacts', 'attachments'].filter((name) => folder.has(name)).map((name) => folderNode(run, name)),
      ...(folder.has('report.md') ? [fileNode(run, 'report.md')] : []),
    ],
  };
}

function savepointNodes(run: Run): TreeNode[] {
  return savepointsOf(run.folder).map(({ id, state }) => ({
    runId: run.id,
    savepoint: id,
    label: `${id}: ${savepointLabel(state)}`,
    description: oneLine(state.head.commit).slice(0, 7),
    iconPath: new vscode.ThemeIcon('git-commit'),
    contextValue: TRAITS.rewindable(run.state) ? 'savepoint' : undefined,
  }));
}

function folderNode(run: Run, path: string): TreeNode {
  return {
    id: `${run.id}/${path}`,
    label: path.includes('/') ? undefined : path.replace(/^./, (first) => first.toUpperCase()),
    resourceUri: vscode.Uri.file(run.folder.file(path)),
    collapsibleState: Collapsed,
    children: () =>
      readdirSync(run.folder.file(path), { withFileTypes: true })
        .toSorted((one, other) => one.name.localeCompare(other.name, 'en', { numeric: true }))
        .map((entry) => (entry.isDirectory() ? folderNode : fileNode)(run, `${path}/${entry.name}`)),
  };
}

function fileNode(run: Run, path: string): TreeNode {
  const resourceUri = vscode.Uri.file(run.folder.file(path));
  return { resourceUri, command: { title: 'Open', command: 'vscode.open', arguments: [resourceUri] } };
}
