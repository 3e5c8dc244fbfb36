import type { Ask } from '../core/ask.ts';
import type { RunEvent } from '../core/event.ts';
import { ENDINGS, type Status } from '../core/halt.ts';
import { openIssues } from '../core/issues.ts';
import { costOf, totalsOf } from '../core/spending.ts';
import type { RunState } from '../core/state.ts';
import { hasBranch, summaryOf } from '../core/summary.ts';
import { duration, oneLine, plural } from '../core/text.ts';
import { evidenceOf, provenCount } from '../core/verdict.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { type Color, print, printJson, table } from './output.ts';

const STATUS_COLORS: Record<Status, Color> = {
  running: 'cyan',
  waiting: 'yellow',
  paused: 'yellow',
  complete: 'green',
  blocked: 'red',
  stopped: 'yellow',
  failed: 'red',
};

export function printRun(folder: RunFolder, state: RunState, json: boolean | undefined): void {
  const summary = summaryOf(state);
  if (json) return printJson(summary);
  const { status, verdict, reason } = summary;
  const { calls, tokens } = totalsOf(state);
  print(
    verdict ? `${verdict}: ${provenCount(state)}` : status,
    verdict === 'reviewed' ? 'yellow' : STATUS_COLORS[status],
  );
  if (verdict !== 'verified') print(reason);
  for (const { criterion, red, green, judgement } of evidenceOf(state)) {
    const mark = green ? 'proven' : red ? 'red' : judgement?.met ? 'judged' : 'open';
    print(`  ${mark.padEnd(6)} ${criterion.id}  ${oneLine(criterion.text, 140)}`);
  }
  for (const { severity, description } of openIssues(state, 'review'))
    print(`  ${severity.padEnd(6)} ${oneLine(description, 140)}`);

  const rows = [
    ['Run', `${state.runId}  ${oneLine(state.goal, 100)}`],
    ...(hasBranch(state)
      ? [
          ['Branch', state.branch],
          ['Worktree', state.worktree],
        ]
      : []),
    [
      'Spent',
      `${plural(calls, 'call')}, ${plural(tokens, 'token')}, cost: ${costOf(state)}, ${duration(state.spent.workMs)}`,
    ],
    ...(state.wait ? [['Retry', `in ${duration(state.wait.until - Date.now())}, or now with: loop-cursor retry`]] : []),
    ...(state.ending?.cause === 'plan-only' ? [['Plan', folder.file('artifacts/plan.md')]] : []),
    ...(state.ending && folder.has('report.md') ? [['Report', folder.file('report.md')]] : []),
    ...(state.taken ? [['Result', state.taken.how]] : []),
    ...(state.ending && !state.taken
      ? [
          ['Next', ENDINGS[state.ending.cause].next],
          ['', `loop-cursor ${status === 'complete' ? 'diff | apply | merge' : 'resume'} | continue "…" | discard`],
        ]
      : []),
  ];
  print(`\n${table(rows)}`);
  for (const ask of state.asks) print(`\n${describeAsk(ask, state)}\n${howToAnswer(state)}`);
}

export function describeAsk({ gate, question, reason, subject }: Ask, state: RunState): string {
  const lines = (): string[] => {
    switch (subject.kind) {
      case 'action':
        return subject.text.split('\n');
      case 'write':
        return subject.diff.trimEnd().split('\n');
      case 'commands':
        return subject.commands;
      case 'plan':
        return planLines(state);
      case 'result':
        return [`See it with: loop-cursor diff ${state.runId}`];
    }
  };
  return [`${gate}: ${question}`, ...lines().map((line) => `  | ${line}`), reason].join('\n');
}

export function howToAnswer({ runId }: RunState): string {
  return `Answer with: loop-cursor approve ${runId}, or: loop-cursor deny ${runId} --note "why"`;
}

function planLines({ design, checks }: RunState): string[] {
  if (!design) return [];
  return [
    design.summary,
    ...design.criteria.map(({ id, text, proof }) => `${id} (${proof}) ${text}`),
    ...design.tasks.map(({ id, title, files }) => `${id} ${title}${files.length > 0 ? ` (${files.join(', ')})` : ''}`),
    ...design.setup.map((command) => `Setup: ${command}`),
    ...[...checks.map(({ command }) => command), ...design.checks].map((command) => `Check: ${command}`),
    ...design.replaces.map((command) => `Replaces: ${command}`),
    ...design.questions.map(({ question, assumption }) => `Question: ${question} Assumed: ${assumption}`),
  ].flatMap((line) => (line ? line.split('\n') : []));
}

const EVENTS: Record<RunEvent['kind'], { color?: Color; level: 'quiet' | 'usual' | 'verbose' }> = {
  step: { color: 'bold', level: 'usual' },
  say: { color: 'dim', level: 'verbose' },
  tool: { color: 'dim', level: 'usual' },
  allow: { color: 'dim', level: 'verbose' },
  ask: { color: 'yellow', level: 'usual' },
  gate: { color: 'yellow', level: 'usual' },
  audit: { color: 'yellow', level: 'usual' },
  check: { level: 'usual' },
  wait: { color: 'yellow', level: 'usual' },
  notice: { level: 'usual' },
  warning: { color: 'yellow', level: 'quiet' },
  end: { color: 'bold', level: 'usual' },
};

/** Undefined for an event that this verbosity leaves out. */
export function describeEvent(
  { at, kind, text }: RunEvent,
  { verbose, quiet }: { verbose?: boolean; quiet?: boolean },
): [text: string, color: Color | undefined] | undefined {
  const { color, level } = EVENTS[kind];
  if (quiet ? level !== 'quiet' : level === 'verbose' && !verbose) return undefined;
  const body = verbose ? text.replaceAll('\n', '\n           ') : oneLine(text, kind === 'tool' ? 160 : 2000);
  return [`${new Date(at).toTimeString().slice(0, 8)} ${kind === 'step' || kind === 'end' ? '' : '  '}${body}`, color];
}
