import type * as z from 'zod';
import type { Activity, Conversation } from '../agents/port.ts';
import { projectEnvironment } from '../checks/environment.ts';
import { type Fault, retryDelay } from '../core/capacity.ts';
import { Halt } from '../core/halt.ts';
import { type Reading, readReply } from '../core/reply.ts';
import { spentBudget } from '../core/spending.ts';
import type { AgentStep } from '../core/steps.ts';
import { duration, oneLine } from '../core/text.ts';
import { attachmentsOf } from './attachments.ts';
import type { Bench } from './bench.ts';
import { lackOfRoom, requireRoom } from './disk-room.ts';
import type { Judge } from './judge.ts';
import { Narrator } from './narrator.ts';
import { INTERRUPTED, promptAgain, promptFor, rulesFor } from './prompts/prompts.ts';
import { type Run, stepIdOf } from './run.ts';

export interface Errand<Report> {
  step: AgentStep;
  /** What the prompt tells the agent, beside the goal and its job. */
  facts(): string | Promise<string>;
  schema: z.ZodType<Report>;
}

/** All that the agent said, and what it amounts to. */
export interface Heard<Report> {
  text: string;
  reading: Exclude<Reading<Report>, { kind: 'unreadable' }>;
}

/** One try, and two more for a report that cannot be read. */
const MAX_TURNS = 3;
const LIMITS = { rate: 'Rate limited', usage: 'Out of usage' };

/** Has an agent do an errand, waiting out limits and starting afresh after faults. */
export async function converse<Report>(bench: Bench, errand: Errand<Report>, judge: Judge): Promise<Heard<Report>> {
  const { run } = bench;
  const tries = new Map<Fault['kind'], number>();
  let waitedMs = 0;
  for (;;) {
    const outcome = await attempt(bench, errand, judge);
    if ('reading' in outcome) return outcome;

    requireRoom(run);
    const { kind, message } = outcome;
    tries.set(kind, (tries.get(kind) ?? 0) + 1);
    const delay = retryDelay(outcome, tries.get(kind) ?? 1, Math.random());
    if (delay === undefined)
      throw new Halt(kind === 'auth' ? 'auth' : 'agent-failed', `The ${errand.step} call failed: ${message}`);
    const said = await run.redact(message);
    if (kind === 'transient' || kind === 'silent') {
      const reason = `The call failed, and will be made again: ${said}`;
      await run.wait({ kind: 'retry', reason, until: Date.now() + delay });
      continue;
    }
    const isLimit = kind === 'rate' || kind === 'usage';
    // Faults that are hours of waiting apart do not add up.
    if (isLimit) for (const passing of ['transient', 'offline'] as const) tries.delete(passing);
    const reason = `${isLimit ? LIMITS[kind] : 'No connection'}: ${said}`;
    const leftMs = run.state.settings.max_wait * 1000 - waitedMs;
    const until = Date.now() + Math.min(delay, leftMs);
    const since = Date.now();
    await run.wait({ kind: isLimit ? kind : 'retry', reason, until });
    waitedMs += Date.now() - since;
    // Unless "Retry Now" cut the wait short, the next try would lie beyond the bound.
    if (delay > leftMs && Date.now() >= until - 50)
      throw new Halt('max-wait', `${reason} (waited ${duration(waitedMs)})`);
  }
}

/** One conversation, in which Loop asks again for a report that it cannot read. */
async function attempt<Report>(bench: Bench, errand: Errand<Report>, judge: Judge): Promise<Heard<Report> | Fault> {
  const { run } = bench;
  const { step } = errand;
  requireBudget(run);
  const cutShort = new AbortController();
  const narrator = new Narrator(run, step);
  const onActivity = (activity: Activity): void => {
    if (activity.kind === 'reconnect') {
      judge.newStream();
      run.log('wait', 'The connection to Cursor broke. Reconnecting.');
    } else if (activity.kind !== 'usage') narrator.hear(activity);
    else {
      run.note({ kind: 'spent', step, calls: 0, tokens: activity.tokens });
      const spent = spentBudget(run.state, 'tokens');
      if (spent) cutShort.abort(new Halt('budget', spent));
    }
  };
  const { agent, model } = run.agents.choose(step, run.state.rung);
  const { cwd, checkout } = bench.worktree;
  run.note({ kind: 'priced', cents: 0, unpriced: 1 });
  const conversation = await agent.open({
    runId: run.state.runId,
    step,
    model,
    worktree: checkout.path,
    cwd,
    scratch: run.places.scratch,
    env: projectEnvironment({ cwd, top: checkout.path, userCheckout: run.folder.checkout }),
    rules: rulesFor(step, run.state),
    signal: AbortSignal.any([run.signal, cutShort.signal]),
    judge(action, speaker) {
      // An agent would go on trying, at a cost, or delete things to make room.
      const full = lackOfRoom(run);
      if (!full) return judge.judge(action, speaker);
      cutShort.abort(full);
      return Promise.resolve({ allowed: false, message: full.message });
    },
    onActivity,
  });
  try {
    const outcome = await talk(run, errand, conversation, () => {
      judge.newTurn();
      narrator.flush();
    });
    // A call that a limit refused outright is no call, or a night of retries would use the budget up.
    const wasRefused = 'kind' in outcome && outcome.kind in LIMITS && !narrator.hasSeenTools;
    if (wasRefused) run.note({ kind: 'spent', step, calls: -1, tokens: 0 });
    return outcome;
  } finally {
    narrator.flush();
    const { cents } = await conversation.close();
    if (cents !== null) run.note({ kind: 'priced', cents, unpriced: -1 });
  }
}

async function talk<Report>(
  run: Run,
  errand: Errand<Report>,
  conversation: Conversation,
  onTurn: () => void,
): Promise<Heard<Report> | Fault> {
  const { step, schema } = errand;
  const name = `artifacts/calls/${stepIdOf(run.state)}`;
  const writes = step === 'tests' || step === 'implement';
  const isAgain = writes && run.folder.has(`${name}-prompt.md`);
  const facts = `${await errand.facts()}${isAgain ? `\n\n${INTERRUPTED}` : ''}`;
  const attached = attachmentsOf(run.folder, run.state);
  const stopSteering = run.onGuidance((guidance) => conversation.steer(guidance));
  try {
    let prompt = await run.redact(promptFor(step, run.state, facts, attached.text));
    run.folder.write(`${name}-prompt.md`, prompt);
    let text = '';
    for (let turn = 1; ; turn++) {
      onTurn();
      // Counted first, so that a crash cannot make it free.
      run.note({ kind: 'spent', step, calls: 1, tokens: 0 });
      const reply = await conversation.send(prompt, turn === 1 ? attached.images : []);
      if ('fault' in reply) return reply.fault;
      text += `${await run.redact(reply.text)}\n`;
      const reading = readReply(text, schema);
      // On a full disk some writes may have failed, whatever the agent says.
      if (writes || reading.kind !== 'report') requireRoom(run);
      // Only a report is kept as the reply: a resume takes it for the step's result.
      run.folder.write(`${name}-${reading.kind === 'report' ? 'reply' : reading.kind}.md`, text);
      if (reading.kind !== 'unreadable') return { text, reading };

      run.log('audit', `A4: the report cannot be read. ${reading.problem}`);
      if (turn === MAX_TURNS) {
        throw new Halt(
          'unreadable',
          `The ${step} step gave no readable report in ${turn} tries: ${oneLine(reading.problem)}`,
        );
      }
      requireBudget(run);
      prompt = promptAgain(step, run.state, reading.problem);
    }
  } finally {
    stopSteering();
  }
}

function requireBudget(run: Run): void {
  const spent = spentBudget(run.state);
  if (spent) throw new Halt('budget', spent);
}
