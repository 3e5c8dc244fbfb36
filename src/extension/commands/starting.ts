import { relative } from 'node:path';
import * as vscode from 'vscode';
import { confirm as trust, type Withheld } from '../../config/confirmation.ts';
import type { Flags } from '../../config/settings.ts';
import { LoopError } from '../../core/errors.ts';
import { code, fenced, paragraphs } from '../../core/markdown.ts';
import type { RunHandle } from '../../engine/handle.ts';
import type { Host } from '../../engine/host.ts';
import { settingsFor } from '../../engine/project.ts';
import { type RunRequest, startRun } from '../../engine/start.ts';
import { findCheckout } from '../../system/paths.ts';
import { gitVersion, initRepository } from '../../workspace/installation.ts';
import { chooseFolder } from '../folders.ts';
import type { Loop } from '../loop.ts';
import { askFor, confirm, given, whileShowing } from '../messages.ts';
import type { Commands } from './command.ts';

export const GOAL_PROMPT = 'What should be true when the work is done?';

export const STARTING: Commands = {
  startGoal: (loop, goal) => startTyped(loop, goal, false),
  planGoal: (loop, goal) => startTyped(loop, goal, true),
  startFromSelection,
  async newGoal({ sidebar }) {
    sidebar.turnTo(undefined);
    await sidebar.focus();
  },
  async runPlan(loop, target) {
    const file = await savedFile(target instanceof vscode.Uri ? target : await pickMarkdown('Run Plan'));
    return launch(loop, await chooseFolder(file), { from: { plan: file.fsPath } });
  },
};

export async function start(loop: Loop, cwd: string, request: RunRequest, flags: Flags = {}): Promise<void> {
  const host = await consentingHost(loop, cwd, flags);
  await takeOn(loop, 'starting', () => startRun(host, request));
  loop.unstartedGoal = undefined;
}

/** Starts a run and opens the sidebar. After a fix such as a new key, it starts without asking for the goal again. */
export function launch(loop: Loop, cwd: string, request: RunRequest): Promise<boolean> {
  return loop.attempt(async () => {
    await start(loop, cwd, request);
    await loop.sidebar.focus();
  });
}

/** Makes this window the owner of the run that `begin` starts or resumes, and turns the sidebar to it. */
export async function takeOn(loop: Loop, doing: string, begin: () => Promise<RunHandle>): Promise<RunHandle> {
  return whileShowing(doing, async () => {
    const handle = await begin();
    loop.sidebar.turnTo(loop.ownership.own(handle));
    return handle;
  });
}

/** Offers `git init`, and asks about the repository's powerful settings. */
export async function consentingHost(loop: Loop, cwd: string, flags: Flags = {}): Promise<Host> {
  const host = await loop.hosts.at(cwd, flags);
  if (!findCheckout(cwd)) {
    await gitVersion();
    await confirm(
      'This folder is not a git repository.',
      `Loop works on a branch of its own. Run "git init" in ${cwd}?`,
      'Initialize Repository',
    );
    await initRepository(cwd);
  }
  const { withheld } = settingsFor(host);
  if (withheld.length > 0) await askToTrust(cwd, withheld, 'Go On Without Them');
  return host;
}

export async function askToTrust(cwd: string, withheld: Withheld[], ...otherChoices: string[]): Promise<void> {
  const detail = withheld.map(({ key, value, source }) => `${key} = ${JSON.stringify(value)} (${source})`).join('\n');
  const question = 'This repository asks for settings that lift gates or run programs.';
  // Enter takes the first choice, which must not be the one that grants power.
  const choice = await confirm(question, detail, ...otherChoices, 'Allow Them');
  if (choice === 'Allow Them') trust(findCheckout(cwd) ?? cwd, withheld);
}

/** The engine reads the disk, and the user means what they see. */
export async function savedFile(file: vscode.Uri): Promise<vscode.Uri> {
  await vscode.workspace.textDocuments.find(({ uri, isDirty }) => isDirty && uri.fsPath === file.fsPath)?.save();
  return file;
}

export async function pickMarkdown(openLabel: string): Promise<vscode.Uri> {
  const edited = vscode.window.activeTextEditor?.document.uri;
  const defaultUri = edited?.scheme === 'file' ? edited : undefined;
  const files = await vscode.window.showOpenDialog({
    openLabel,
    defaultUri,
    filters: { Markdown: ['md', 'markdown'] },
  });
  return given(files?.[0]);
}

/** @param typed The goal, when a key binding or another extension gives it. */
async function startTyped(loop: Loop, typed: unknown, planOnly: boolean): Promise<boolean> {
  const cwd = await chooseFolder();
  const { user_request: preset } = settingsFor(await loop.hosts.at(cwd)).settings;
  const value = loop.unstartedGoal ?? preset;
  const title = planOnly ? 'Loop: Plan Goal' : 'Loop: Start Goal';
  const goal =
    typeof typed === 'string' ? typed : await askFor({ title, prompt: GOAL_PROMPT, placeHolder: 'Your goal', value });
  loop.unstartedGoal = goal;
  return launch(loop, cwd, { from: { goal }, planOnly });
}

async function startFromSelection(loop: Loop): Promise<boolean> {
  const editor = vscode.window.activeTextEditor;
  const selected = editor?.document.getText(editor.selection).trimEnd();
  if (!editor || !selected) throw new LoopError('input', 'Select some text first.');
  const { document, selection } = editor;
  const cwd = await chooseFolder(document.uri);
  const typed = await askFor({
    title: 'Loop: Start Goal from Selection',
    prompt: `${GOAL_PROMPT} Leave this empty if the selection says it.`,
    validateInput: () => undefined,
  });
  const isInProject = vscode.workspace.getWorkspaceFolder(document.uri) !== undefined;
  const place = isInProject ? code(`${relative(cwd, document.fileName)}:${selection.start.line + 1}`) : 'the editor';
  const goal = typed
    ? paragraphs(typed, `Selected in ${place}:`, fenced(selected))
    : paragraphs(selected, `(Selected in ${place}.)`);
  return launch(loop, cwd, { from: { goal } });
}
