import type { Answer } from '../../core/ask.ts';
import { Halt } from '../../core/halt.ts';
import { hasDesignsLeft } from '../../core/routing.ts';
import type { RunState } from '../../core/state.ts';
import { duration, plural } from '../../core/text.ts';
import { provenCount, verdictOf } from '../../core/verdict.ts';
import type { Approval } from '../../core/work.ts';
import type { Question } from '../asks.ts';
import type { Bench } from '../bench.ts';
import type { Run } from '../run.ts';

/** G2. */
export async function approvePlan({ run }: Bench, state: RunState): Promise<Approval> {
  if (state.planOnly) throw new Halt('plan-only', 'The plan is ready, and nothing was changed');
  // Comments that the cap on designs held back.
  if (state.comments !== null && hasDesignsLeft(state)) return { comments: state.comments };
  if (!asksAtGates(run, state, 'G2')) return { comments: null };

  const { criteria = [], tasks = [], questions: all = [] } = state.design ?? {};
  const questions = state.settings.mode === 'interactive' ? all : [];
  const {
    choice,
    note,
    replies = [],
  } = await decide(run, {
    gate: 'G2',
    question: `Go ahead with this plan? It has ${plural(criteria.length, 'criterion', 'criteria')} and ${plural(tasks.length, 'task')}.`,
    reason: 'Nothing has been changed yet. Comments send the plan back.',
    subject: { kind: 'plan', questions },
  });
  const answers = questions.flatMap(({ question, assumption }, index) => {
    const reply = replies[index]?.trim();
    return reply && reply !== assumption ? [`${question} ${reply}`] : [];
  });
  for (const text of [...answers, ...(note && choice !== 'deny' ? [note] : [])]) run.note({ kind: 'guidance', text });
  // The criteria rest on the assumptions, so another answer needs another design.
  const comments = [...(note && choice === 'deny' ? [note] : []), ...answers].join('\n');
  return { comments: comments || null };
}

/** G6. The evidence is in already: this is only the user's word on it. */
export async function approveResult({ run }: Bench, state: RunState): Promise<Approval> {
  if (!asksAtGates(run, state, 'G6')) return { comments: null };
  const { choice, note } = await decide(run, {
    gate: 'G6',
    question: `Accept the result? It is ${verdictOf(state)}, with ${provenCount(state)}.`,
    reason: 'Accepting completes the run and changes none of your files. Comments send the work back.',
    subject: { kind: 'result' },
  });
  return { comments: choice === 'deny' && note ? note : null };
}

/** A question that only a yes gets past. */
export async function requireConsent(run: Run, question: Question): Promise<void> {
  const { choice } = await decide(run, question);
  if (choice === 'deny') throw new Halt('stopped', `You said no to: ${question.question}`);
}

function asksAtGates(run: Run, { settings: { mode } }: RunState, gate: 'G2' | 'G6'): boolean {
  const asks = mode === 'safe' || mode === 'interactive';
  if (!asks) run.log('allow', `${gate} passes in ${mode} mode`);
  return asks;
}

/** No answer pauses the run, and a bare no stops it. */
async function decide(run: Run, question: Question): Promise<Answer> {
  const limit = run.state.settings.gate_timeout_seconds * 1000;
  const answer = await run.ask(question, question.question, limit);
  if (!answer)
    throw new Halt('unanswered', `${question.gate} got no answer in ${duration(limit)}: ${question.question}`);
  if (answer.choice === 'deny' && !answer.note) throw new Halt('stopped', `You said no to: ${question.question}`);
  return answer;
}
