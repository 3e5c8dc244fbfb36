import type * as vscode from 'vscode';
import type { Answer, Ask } from '../core/ask.ts';
import type { Cause } from '../core/halt.ts';
import { buttonsFor } from './failures.ts';
import type { Loop } from './loop.ts';
import { type Buttons, execute, notify } from './messages.ts';
import type { Run } from './run.ts';
import { inEditorWords } from './view/editor-words.ts';
import { headlineOf, inWords } from './view/headline.ts';
import { nameOf } from './view/run-name.ts';
import { TRAITS } from './view/traits.ts';

/** Endings that the user brought about, and so knows of. */
const EXPECTED: Cause[] = ['stopped', 'rewound'];

/** Notifies when a run needs the user and when it has finished, once each, and at no other time. */
export function notifyOfRuns(loop: Loop): vscode.Disposable {
  const told = new WeakMap<Run, Set<string>>();
  return loop.runs.onDidChange((change) => {
    if (!change) return;
    const { run, before } = change;
    const { asks, wait, ending, serial } = run.state;
    if (ending) {
      told.delete(run);
      if (!before.ending && !EXPECTED.includes(ending.cause)) tellOfEnd(run);
      return;
    }
    const known = told.get(run) ?? new Set();
    told.set(run, known);
    const isNews = (key: string): boolean => !known.has(key) && Boolean(known.add(key));
    for (const ask of asks) if (isNews(ask.id)) tellOfAsk(loop, run, ask);
    // The retries of one wait all belong to the same step.
    if (wait?.kind === 'usage' && isNews(`usage ${serial}`)) {
      notify('warning', `Loop is waiting, and will retry by itself. ${wait.reason}`, {
        'Retry Now': () => execute('retry', run.id),
        Show: () => execute('showRun', run.id),
      });
    }
  });
}

function tellOfAsk(loop: Loop, run: Run, { id, gate, question, reason, subject }: Ask): void {
  const answer = (choice: Answer['choice']) => () =>
    loop.attempt(() => run.send({ kind: 'answer', id, answer: { choice } }));
  // Only what the notification shows whole can be allowed from it.
  const isShown = subject.kind === 'action' && question.includes(subject.text);
  const buttons: Buttons = isShown ? { 'Allow Once': answer('once'), Deny: answer('deny') } : {};
  notify('warning', `Loop needs you for "${nameOf(run.state, 40)}". ${gate}: ${question} ${isShown ? reason : ''}`, {
    Review: () => execute('showRun', run.id),
    ...buttons,
  });
}

function tellOfEnd({ id, state, folder }: Run): void {
  const headline = headlineOf(state);
  const goal = nameOf(state, 80);
  const show = { Show: () => execute('showRun', id) };
  const resume = { Resume: () => execute('resume', id), ...show };
  if (state.ending?.cause === 'interrupted') {
    // An owner that lets go, as for a reload or the background, saves that ending. One that dies saves none.
    if (!folder.load().ending) notify('warning', `Loop's process died while it worked on: ${goal}`, resume);
    return;
  }
  if (state.ending?.cause === 'wind-down') return notify('info', `Loop has paused: ${goal}`, resume);
  if (state.ending?.cause === 'plan-only')
    return notify('info', `Loop has a plan for: ${goal}`, { 'Open Plan': () => execute('openPlan', id), ...show });
  if (state.ending?.cause === 'complete') {
    const buttons = TRAITS.changed(state) ? { 'Review Changes': () => execute('diff', id), ...show } : show;
    return notify(
      headline.tone === 'attention' ? 'warning' : 'info',
      `Loop finished: ${inWords(headline)}. ${goal}`,
      buttons,
    );
  }
  const fixes = state.ending?.cause === 'auth' ? buttonsFor('key', () => execute('resume', id)) : show;
  notify('warning', `Loop ${inWords(headline)} on "${goal}": ${inEditorWords(state.ending?.reason ?? '')}`, fixes);
}
