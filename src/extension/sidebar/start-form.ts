import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { EDITOR_SECTION } from '../../config/setting-fields.ts';
import type { Flags } from '../../config/settings.ts';
import { unique } from '../../core/text.ts';
import type { Host } from '../../engine/host.ts';
import { openFolders } from '../folders.ts';
import type { Loop } from '../loop.ts';
import type { View } from '../protocol.ts';
import { inEditorWords } from '../view/editor-words.ts';
import type { Room } from '../view/room.ts';
import type * as Readers from './start-facts.ts';

/** A longer one could not be put back in the box whole. */
const MAX_RECENT_GOAL = 2000;

/** The host's half of the form for a new goal. The attachments' paths stay here, so the page can name no file. */
export class StartForm implements vscode.Disposable {
  readonly #loop: Loop;
  readonly #redraw: () => void;
  readonly #subscriptions: vscode.Disposable;
  #folder = 0;
  #project: { facts?: Readers.ProjectFacts } | undefined;
  #account: { facts?: Readers.AccountFacts } | undefined;
  #lastAccount: Readers.AccountFacts | undefined;
  #attachments: string[] = [];
  #pasted: { folder: string; count: number } | undefined;
  #isStarting = false;

  constructor(loop: Loop, redraw: () => void) {
    this.#loop = loop;
    this.#redraw = redraw;
    this.#subscriptions = vscode.Disposable.from(
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.moveTo(0)),
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration(EDITOR_SECTION) && this.reset(),
      ),
      vscode.workspace.onDidSaveTextDocument(({ fileName }) => basename(fileName) === 'config.json' && this.reset()),
      loop.context.secrets.onDidChange(() => this.forgetAccount()),
    );
  }

  /** Undefined while the project is being read. */
  view(room: Room): View['page'] | undefined {
    const folders = openFolders();
    const cwd = folders[this.#folder]?.uri.fsPath;
    if (cwd === undefined) return { kind: 'no-folder' };
    const project = (this.#project ??= this.#read(cwd, (readers, host) => readers.readProject(host))).facts;
    const answer = (this.#account ??= this.#read(cwd, (readers, host) => readers.readAccount(host))).facts;
    // What was last known stands until the answer comes, so that the page does not flicker.
    const account = (this.#lastAccount = answer ?? this.#lastAccount);
    if (!project) return undefined;

    const commands = room.some(project.checks, 50, (command) => room.text(command, 2000)).items;
    const checks = { commands, areFound: project.areFound, areWhole: room.isWhole };
    const goals = this.#loop.runs.all
      .filter(({ state }) => state.source.kind === 'goal')
      .map(({ state }) => state.goal);
    const problem = project.problem ?? account?.problem;
    return {
      kind: 'start',
      account: account?.status ?? 'checking',
      problem: problem ? room.text(inEditorWords(problem), 1000) : null,
      folders: room.some(folders, 200, ({ name }) => room.text(name, 100)).items,
      folder: this.#folder,
      mode: project.mode,
      model: room.text(project.model, 200),
      models: room.some(account?.models ?? [], 200, ({ id, name }) => ({
        id: room.text(id, 1000),
        name: room.text(name, 100),
      })).items,
      checks,
      estimate: project.estimate,
      attachments: room.some(this.#attachments, 50, (path) => room.text(basename(path), 100)).items,
      recentGoals: room.some(unique(goals.filter((goal) => goal.length <= MAX_RECENT_GOAL)), 4, (goal) => goal).items,
      isStarting: this.#isStarting,
    };
  }

  /** Reads the project again when the form is next shown, and the account too unless it was in order. */
  reset(): void {
    const facts = this.#account?.facts;
    if (facts && (facts.status !== 'ready' || facts.problem)) this.forgetAccount();
    this.#project = undefined;
    this.#redraw();
  }

  forgetAccount(): void {
    this.#account = undefined;
    this.#redraw();
  }

  moveTo(folder: number): void {
    this.#folder = folder;
    this.reset();
  }

  async attachFiles(): Promise<void> {
    const defaultUri = openFolders()[this.#folder]?.uri;
    const files = await vscode.window.showOpenDialog({ canSelectMany: true, openLabel: 'Attach', defaultUri });
    this.#attach((files ?? []).map(({ fsPath }) => fsPath));
  }

  attachImage(type: string, image: Buffer): void {
    this.#pasted ??= { folder: mkdtempSync(join(tmpdir(), 'loop-pasted-')), count: 0 };
    const path = join(this.#pasted.folder, `screenshot-${++this.#pasted.count}.${type}`);
    writeFileSync(path, image);
    this.#attach([path]);
  }

  detach(index: number): void {
    this.#attachments = this.#attachments.filter((_, place) => place !== index);
    this.#redraw();
  }

  /** False if a start is under way already. */
  async start(goal: string, flags: Flags): Promise<boolean> {
    const cwd = openFolders()[this.#folder]?.uri.fsPath;
    if (this.#isStarting || cwd === undefined) return false;
    this.#isStarting = true;
    this.#redraw();
    try {
      const { start } = await import('../commands/starting.ts');
      await start(this.#loop, cwd, { from: { goal }, attachments: this.#attachments }, flags);
      this.#attachments = [];
      return true;
    } finally {
      this.#isStarting = false;
      this.#redraw();
    }
  }

  dispose(): void {
    this.#subscriptions.dispose();
    if (this.#pasted) rmSync(this.#pasted.folder, { recursive: true, force: true });
  }

  #attach(paths: string[]): void {
    this.#attachments = unique([...this.#attachments, ...paths]);
    this.#redraw();
  }

  /** Returns a slot that is filled later. One that was dropped meanwhile is filled for nobody. */
  #read<Facts>(cwd: string, read: (readers: typeof Readers, host: Host) => Facts | Promise<Facts>): { facts?: Facts } {
    const slot: { facts?: Facts } = {};
    void this.#loop.attempt(async () => {
      slot.facts = await read(await import('./start-facts.ts'), await this.#loop.hosts.at(cwd));
      this.#redraw();
    });
    return slot;
  }
}
