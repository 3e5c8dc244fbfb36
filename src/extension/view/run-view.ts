import { openIssues } from '../../core/issues.ts';
import { costOf, totalsOf } from '../../core/spending.ts';
import { cleanRounds, troubles } from '../../core/standing.ts';
import type { Finding, Judged, RunState } from '../../core/state.ts';
import { duration, plural } from '../../core/text.ts';
import { type Evidence, evidenceOf, verdictOf } from '../../core/verdict.ts';
import type { CheckView, CriterionView, Headline, RunView } from '../protocol.ts';
import { inEditorWords } from './editor-words.ts';
import { headlineOf } from './headline.ts';
import { nextStepsOf } from './next-steps.ts';
import type { Room } from './room.ts';
import { timelineOf } from './timeline.ts';
import { TRAITS } from './traits.ts';

/** What this window has set in motion for a run, and its state does not show. */
export type Intent = 'pausing' | 'moving';

const MAX_CHARTED_CYCLES = 12;

const FINDINGS: Record<Finding['kind'], string> = {
  A1: 'Put back',
  A2: 'Outside the plan',
  A3: 'Your checkout',
  A5: 'Audit',
  guarded: 'Edited tests',
  flaky: 'Flaky',
  dispute: 'Dispute',
  plan: 'Plan',
  dependency: 'New dependency',
  denial: 'Denied',
  notice: 'Note',
};

export function runViewOf(state: RunState, room: Room): RunView {
  const evidence = evidenceOf(state);
  const tasks = (state.design?.tasks ?? []).map(({ id, title }) => ({
    title,
    isDone: state.done.some((done) => done.id === id),
  }));
  const issues = openIssues(state).toSorted((one, other) => one.severity.localeCompare(other.severity));
  const assumptions = (state.design?.questions ?? []).map(({ question, assumption }) => ({
    label: 'Assumed',
    text: `${question} ${assumption}`,
  }));
  const notes = [
    ...state.findings.map((finding) => ({ label: FINDINGS[finding.kind], text: textOf(finding) })),
    ...assumptions,
  ];
  return {
    kind: 'run',
    id: room.text(state.runId, 1000),
    goal: room.text(state.goal, 4000),
    headline: headlineOf(state),
    explanation: room.text(explanationOf(state), 1000),
    ...nextStepsOf(state),
    isLive: TRAITS.live(state),
    askId: state.asks[0] ? room.text(state.asks[0].id, 1000) : null,
    retryAt: state.wait?.until ?? null,
    takesFeedback: TRAITS.ended(state),
    timeline: timelineOf(state),
    criteria: {
      ...room.some(evidence, 100, (one) => criterionOf(one, room)),
      proven: evidence.filter(({ green }) => green).length,
    },
    tasks: {
      ...room.some(tasks, 200, ({ title, isDone }) => ({ title: room.text(title, 300), isDone })),
      done: tasks.filter(({ isDone }) => isDone).length,
    },
    checks: room.some(latestResults(state), 40, (result) => checkOf(result, room)),
    issues: room.some(issues, 40, ({ severity, description, files }) => ({
      severity,
      description: room.text(description, 800),
      files: room.some(files, 4, (file) => room.text(file, 1000)).items,
    })),
    notes: room.some(notes, 40, ({ label, text }) => ({ label, text: room.text(text, 600) })),
    convergence: { clean: cleanRounds(state), needed: state.settings.convergence_rounds, cycles: cyclesOf(state) },
    spent: spentOf(state),
    facts: factsOf(state).map(([label, value]) => ({ label, value: room.text(value, 300) })),
  };
}

/** Shows what the user has asked for and has yet to happen, and offers nothing that would cross it. */
export function withIntent(view: RunView, intent: Intent | undefined): RunView {
  if (intent === 'pausing')
    return { ...view, advice: 'Pauses when this step ends.', tools: view.tools.filter((name) => name !== 'windDown') };
  if (intent !== 'moving') return view;
  // Between its two owners the run is stored as interrupted.
  const headline: Headline = { tone: 'busy', icon: 'loading', title: 'Moving to the background' };
  return { ...view, headline, isLive: true, explanation: '', advice: '', steps: [], tools: [] };
}

/** Such as "1.2M". */
export function roughly(count: number): string {
  return count.toLocaleString('en', { notation: 'compact' });
}

function explanationOf(state: RunState): string {
  if (state.taken?.how === 'discarded') return 'Its branch and worktree are gone. Its report is kept.';
  if (state.wait) return state.wait.reason.replace(/^(Out of usage|Rate limited): /, '');
  if (state.ending?.cause === 'plan-only') return state.design?.summary ?? '';
  if (state.ending?.cause !== 'complete') return reasonOf(state);
  const where = state.rounds.at(-1)?.where === 'clean' ? 'on a clean checkout' : 'in the worktree';
  return {
    verified: `Loop saw their tests fail before the change and pass after it, ${where}.`,
    checked: `The checks show nothing broken ${where}, but only a model judged the goal itself.`,
    reviewed: 'No check shows that this works. Only a model has looked at the change.',
  }[verdictOf(state)];
}

/** Why a run has ended, less an issue that is listed just below. */
function reasonOf(state: RunState): string {
  const reason = state.ending?.reason ?? '';
  const tails = openIssues(state).map(({ description }) => `: ${description}`);
  const tail = tails.find((text) => reason.endsWith(text)) ?? '';
  return inEditorWords(reason.slice(0, reason.length - tail.length)).replace(/(?<=[\w)])$/, '.');
}

function textOf({ kind, text }: Finding): string {
  if (kind === 'notice') return inEditorWords(text);
  if (kind !== 'denial') return text;
  // It was written for the agent, and names the command twice.
  return text
    .replace(/^G\d denied /, '')
    .replace(': The user said no', ': You said no')
    .replace(/^(`[^`]+`)(: (?:.*?\. )?)\1 /, '$1$2It ');
}

/** A command-line agent reports no tokens, which is not to say that it used none. */
function spentOf(state: RunState): string {
  const { calls, tokens } = totalsOf(state);
  if (calls === 0 && tokens === 0) return 'No calls yet';
  const cost = costOf(state).replace('unknown', 'cost unknown');
  return [plural(calls, 'call'), tokens > 0 && `${roughly(tokens)} tokens`, cost].filter(Boolean).join(' · ');
}

function criterionOf({ criterion, red, green, judgement }: Evidence, room: Room): CriterionView {
  const judged = judgement && (judgement.met ? 'judged' : 'unmet');
  return {
    text: room.text(criterion.text, 600),
    status: judged === 'unmet' ? judged : green ? 'proven' : red ? 'red' : (judged ?? 'open'),
    proof: criterion.proof,
    red: red && room.text(red.log, 1000),
    green: green && room.text(green.log, 1000),
    judgement: judgement && room.text(judgement.evidence, 400),
  };
}

function latestResults(state: RunState): Pick<Judged, 'run' | 'as' | 'why'>[] {
  if (state.ending?.cause !== 'cannot-run') return state.rounds.at(-1)?.results ?? [];
  return troubles(state).map((run) => ({ run, as: 'red', why: 'cannot run' }));
}

function checkOf({ run, as, why }: Pick<Judged, 'run' | 'as' | 'why'>, room: Room): CheckView {
  const passed = run.tests ? `${plural(run.tests.passed, 'test')} passed` : 'passed';
  return {
    command: room.text(run.command, 300),
    status: as,
    detail: room.text(why || passed, 300),
    log: room.text(run.log, 1000),
  };
}

/** A cycle that is clean ends in no pass, so it is added. */
function cyclesOf(state: RunState): RunView['convergence']['cycles'] {
  const cycles = state.passes.map(({ cycle, failing, openIssues: issues }) => ({ cycle, failing, issues }));
  if (cleanRounds(state) > 0 && cycles.at(-1)?.cycle !== state.cycle) {
    cycles.push({ cycle: state.cycle, failing: 0, issues: openIssues(state).length });
  }
  return cycles.slice(-MAX_CHARTED_CYCLES);
}

function factsOf(state: RunState): [label: string, value: string][] {
  const { settings, spent, usedBefore } = state;
  const { calls, tokens } = totalsOf(state);
  return [
    ['Cycles', `${state.cycle} of ${usedBefore.cycles + settings.max_cycles}`],
    ['Calls', `${calls} of ${settings.max_calls}`],
    [
      'Tokens',
      (tokens > 0 ? roughly(tokens) : 'none reported') +
        (settings.max_tokens ? ` of ${roughly(settings.max_tokens)}` : ''),
    ],
    ['Cost', costOf(state) + (settings.max_dollars ? ` (budget $${settings.max_dollars})` : '')],
    ['Time', `${duration(spent.workMs)} of ${settings.max_hours}h`],
    ['Mode', settings.mode],
    ['Model', settings.model ?? 'default'],
    ['Branch', state.branch],
    ['Run', state.runId],
  ];
}
