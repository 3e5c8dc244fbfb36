import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { SKILL_TOOLS } from '../../config/skill-tools.ts';
import { readSpec } from '../../config/spec/read.ts';
import type { Spec } from '../../core/brief.ts';
import { bullets, fenced, paragraphs, section } from '../../core/markdown.ts';
import { plural } from '../../core/text.ts';
import { estimate } from '../../engine/estimate.ts';
import { installSpecSkill, saveDraft, startDraft } from '../../engine/specs/drafting.ts';
import { passesOf, runSpecPass } from '../../engine/specs/passes.ts';
import { readinessOf } from '../../engine/specs/readiness.ts';
import { requireSpec, SPEC_FILE } from '../../engine/specs/reading.ts';
import { readUserFile } from '../../system/files.ts';
import { findCheckout } from '../../system/paths.ts';
import { chooseFolder } from '../folders.ts';
import type { Loop } from '../loop.ts';
import { askFor, execute, given, notify, pick } from '../messages.ts';
import { SPEC_FILES } from '../names.ts';
import { roughly } from '../view/run-view.ts';
import type { Command, Commands } from './command.ts';
import { consentingHost, GOAL_PROMPT, launch, pickMarkdown, savedFile, takeOn } from './starting.ts';

interface SpecFile {
  cwd: string;
  file: string;
}

export const SPECS: Commands = {
  runSpec: onSpec(async ({ cwd, file }, loop) => {
    const spec = existsSync(file) ? file : (await pickMarkdown('Run Spec')).fsPath;
    return launch(loop, cwd, { from: { spec } });
  }),
  draftSpec: onSpec(draft),
  verifySpec: onWrittenSpec(async ({ file }, { documents }) => {
    const { spec, problems } = readSpec(readUserFile(file));
    const lines = problems.map(({ line, message }) => `Line ${line}: ${message}`);
    await documents.showText(
      'What Loop understands.md',
      `${spec ? describe(spec) : section(`Problems in ${basename(file)}`, bullets(lines))}\n`,
    );
  }),
  checkSpec: onWrittenSpec(checkOnce),
  specHistory: onWrittenSpec(({ cwd, file }, { documents }) => {
    const lines = passesOf({ cwd }, file).map(
      ({ at, iteration, status, reason }) => `${new Date(at).toLocaleString()}  #${iteration}  ${status}  ${reason}`,
    );
    return lines.length > 0
      ? documents.showText('Spec history.log', lines.join('\n'))
      : notify('info', 'This spec has not been checked yet.');
  }),
  estimateSpec: onWrittenSpec(({ cwd, file }) => {
    const { best, worst, basis } = estimate(findCheckout(cwd), { isSpec: true, maxCycles: specIn(file).maxCycles });
    notify(
      'info',
      `${best.calls} to ${worst.calls} calls, and about ${roughly(best.tokens)} to ${roughly(worst.tokens)} tokens. ${basis}`,
    );
  }),
  auditSpec: onSpec(({ cwd, file }) => {
    const { score, items, badge } = readinessOf(cwd, file);
    const missing = items.filter(({ met }) => !met).map(({ name, points }) => `${name} (${points})`);
    notify('info', `Readiness: ${score}/100.${missing.length > 0 ? ` Missing: ${missing.join(', ')}.` : ''}`, {
      'Copy Badge': () => vscode.env.clipboard.writeText(badge),
    });
  }),
  installSkill,
};

/** A command on a spec: the file that it was invoked on, else the one being edited, else the folder's LOOP_SPEC.md. */
function onSpec(act: (spec: SpecFile, loop: Loop) => unknown): Command {
  return async (loop, target) => {
    const edited = vscode.window.activeTextEditor?.document;
    const named =
      target instanceof vscode.Uri
        ? target
        : edited && vscode.languages.match(SPEC_FILES, edited)
          ? edited.uri
          : undefined;
    const cwd = await chooseFolder(named);
    const { fsPath: file } = await savedFile(named ?? vscode.Uri.file(join(cwd, SPEC_FILE)));
    return act({ cwd, file }, loop);
  };
}

function onWrittenSpec(act: (spec: SpecFile, loop: Loop) => unknown): Command {
  return onSpec((spec, loop) => {
    if (existsSync(spec.file)) return act(spec, loop);
    notify('warning', `This folder has no ${basename(spec.file)} yet.`, {
      'Draft Spec': () => execute('draftSpec', vscode.Uri.file(spec.file)),
    });
    return false;
  });
}

function specIn(file: string): Spec {
  return requireSpec(readUserFile(file), basename(file));
}

async function draft({ cwd, file }: SpecFile, loop: Loop): Promise<boolean> {
  const existing = existsSync(file) ? readSpec(readUserFile(file)) : undefined;
  if (existing?.spec) {
    const another = await vscode.window.showSaveDialog({
      title: `${basename(file)} is complete. Where should the new spec go?`,
      defaultUri: vscode.Uri.file(join(dirname(file), `NEW_${SPEC_FILE}`)),
      saveLabel: 'Draft Spec',
    });
    return draft({ cwd, file: given(another).fsPath }, loop);
  }
  const goal = existing?.understood.goal ? undefined : await askFor({ title: 'Loop: Draft Spec', prompt: GOAL_PROMPT });
  return loop.attempt(async () => {
    const host = await consentingHost(loop, cwd);
    const handle = await takeOn(loop, 'drafting', () => startDraft(host, file, goal));
    await loop.sidebar.focus();
    const state = await handle.ended;
    const uri = await savedFile(vscode.Uri.file(file));
    return saveDraft(state, file) && vscode.window.showTextDocument(uri, { preview: false });
  });
}

/** @param reset Counts the iterations from 1 again. */
async function checkOnce({ cwd, file }: SpecFile, loop: Loop, reset = false): Promise<void> {
  const [spec, host] = [specIn(file), await loop.hosts.at(cwd)];
  const stop = new AbortController();
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: "Running the spec's commands",
    cancellable: true,
  };
  const { pass, results } = await vscode.window.withProgress(options, (_, token) => {
    token.onCancellationRequested(() => stop.abort(new vscode.CancellationError()));
    return runSpecPass(host, { file, spec, reset, signal: stop.signal });
  });
  const output = results.map(({ command, outcome, excerpt }) => `$ ${command}\n${excerpt}\n(${outcome})\n`).join('\n');
  notify(
    pass.status === 'success' ? 'info' : 'warning',
    `Iteration ${pass.iteration}, ${pass.status}: ${pass.reason}`,
    {
      'Show Output': () => loop.documents.showText('Spec output.log', output),
      ...(pass.status === 'stop-escalate' && {
        'Restart the Count': () => loop.attempt(() => checkOnce({ cwd, file }, loop, true)),
      }),
    },
  );
}

function describe({
  goal,
  checks,
  rubric,
  maxCycles,
  noProgress,
  budget,
  allowed,
  forbidden,
  escalation,
}: Spec): string {
  const scope = ({ paths, prose }: Spec['allowed']): string =>
    bullets([...paths.map((path) => `${path} (enforced)`), ...prose]);
  return paragraphs(
    section('Goal', goal),
    section('Checks', ...checks.map((command) => fenced(command))),
    section('Judged by a model', bullets(rubric)),
    section('Cap', `${plural(maxCycles, 'iteration')}, or ${noProgress} in a row without progress`),
    section('Budget', bullets(Object.entries(budget).map(([unit, amount]) => `${amount} ${unit}`))),
    section('Allowed', scope(allowed)),
    section('Forbidden', scope(forbidden)),
    section('Escalation', escalation),
  );
}

async function installSkill(): Promise<void> {
  const cwd = await chooseFolder();
  const folder = findCheckout(cwd) ?? cwd;
  const { global } = await pick('Install the spec skill where?', [
    { label: 'In this project', global: false },
    { label: 'In your home folder', global: true },
  ]);
  const items = SKILL_TOOLS.flatMap(({ name, project, home }) => {
    const path = global ? home : project;
    return path
      ? [{ label: name, description: path, picked: !!project && existsSync(join(folder, project.replace(/\/.*/, ''))) }]
      : [];
  });
  const chosen = given(await vscode.window.showQuickPick(items, { title: 'For which tools?', canPickMany: true }));
  if (chosen.length === 0) return;
  const files = installSpecSkill({ folder, global, tools: chosen.map(({ label }) => label) });
  const outcomes = {
    created: 'installed',
    updated: 'updated',
    unchanged: 'up to date',
    edited: 'kept, since you edited it',
    linked: 'skipped, since it is behind a link',
  };
  notify('info', `The spec skill: ${files.map(({ tool, outcome }) => `${tool} ${outcomes[outcome]}`).join('; ')}.`);
}
