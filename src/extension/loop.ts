import * as vscode from 'vscode';
import { messageOf } from '../core/errors.ts';
import { refreshTool } from './command-line-tool.ts';
import { Documents } from './documents.ts';
import { attempt } from './failures.ts';
import { Hosts } from './host.ts';
import { notifyOfRuns } from './notifications.ts';
import { Ownership } from './ownership.ts';
import { showProblems } from './problems.ts';
import { Runs } from './runs.ts';
import { Sidebar } from './sidebar/sidebar.ts';
import { assistWithSpecs } from './spec-editing.ts';
import { showStatus } from './status-bar.ts';
import { RunTree } from './tree.ts';

/** The editor's face of Loop, wired together. It reads runs; the engine that runs them loads with the first command. */
export class Loop {
  readonly context: vscode.ExtensionContext;
  readonly log = vscode.window.createOutputChannel('Loop', { log: true });
  readonly runs = new Runs((error) => this.log.error(messageOf(error)));
  readonly documents = new Documents(this.runs);
  readonly hosts: Hosts;
  readonly ownership: Ownership;
  readonly sidebar: Sidebar;
  readonly tree: RunTree;
  /** A goal from the palette that has not become a run, and so is offered again. */
  unstartedGoal: string | undefined;

  constructor(context: vscode.ExtensionContext, treeChanges: vscode.EventEmitter<void>) {
    this.context = context;
    this.hosts = new Hosts(context.secrets);
    this.ownership = new Ownership(context.workspaceState, this.runs);
    this.sidebar = new Sidebar(this);
    this.tree = new RunTree(this.runs, treeChanges);
    context.subscriptions.push(
      this.log,
      this.runs,
      this.sidebar,
      showStatus(this.runs),
      showProblems(this.runs),
      notifyOfRuns(this),
      assistWithSpecs(),
      this.runs.onDidLog(({ run, event: { kind, text } }) =>
        this.log[kind === 'allow' ? 'debug' : kind === 'warning' ? 'warn' : 'info'](`${run.id} ${kind}: ${text}`),
      ),
    );
    void this.attempt(() => refreshTool(context));
  }

  /** @param target What the command was invoked on: a run's id, a node of the tree, or a file. */
  execute(name: string, target: unknown): Promise<boolean> {
    return this.attempt(async () => {
      const [{ COMMANDS }] = await Promise.all([import('./commands/table.ts'), this.runs.ready]);
      const command = COMMANDS[name];
      if (!command) throw new Error(`The manifest names a command "${name}" that does not exist.`);
      return command(this, target);
    });
  }

  attempt(work: () => unknown): Promise<boolean> {
    return attempt(this.log, work);
  }
}
