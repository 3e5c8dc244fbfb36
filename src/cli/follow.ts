import { ENDINGS } from '../core/halt.ts';
import { totalsOf } from '../core/spending.ts';
import type { RunState } from '../core/state.ts';
import { activityOf } from '../core/summary.ts';
import { clip, duration, plural } from '../core/text.ts';
import type { RunHandle } from '../engine/handle.ts';
import { describeAsk, describeEvent, howToAnswer, printRun } from './describe.ts';
import { type Common, isAttended, isInForeground } from './options.ts';
import { remark } from './output.ts';
import { askUser } from './questions.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const CLEAR_LINE = '\r\u001b[2K';

/** Owns a run until it ends, and exits as it did. Ctrl+C stops it; a second one does not wait for that. */
export async function runToEnd(handle: RunHandle, options: Common): Promise<RunState> {
  let isStopping = false;
  const stop = (signal: NodeJS.Signals): void => {
    if (isStopping && signal === 'SIGINT') process.exit(ENDINGS.stopped.exit);
    isStopping = true;
    void handle.send({ kind: 'stop' });
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  // Under nohup there is no terminal to lose.
  const hasTerminal = process.stderr.isTTY;
  process.on('SIGHUP', () => void (hasTerminal && handle.send({ kind: 'release' }).catch(() => {})));
  return follow(handle, options);
}

export function conclude(handle: RunHandle, state: RunState, options: Common): void {
  if (!options.json && !options.quiet) remark('');
  printRun(handle.folder, state, options.json);
  process.exitCode = state.ending ? ENDINGS[state.ending.cause].exit : 0;
}

/** Shows a run as it goes, and puts its questions to the user. In a terminal, one live line stays below the rest. */
export async function follow(handle: RunHandle, options: Common): Promise<RunState> {
  const hasLiveLine = !options.quiet && process.env.TERM !== 'dumb' && isInForeground();
  const shown = new Set<string>();
  let asking: { id: string; abort: AbortController } | undefined;
  /** Lines wait while the user types. */
  const held: Parameters<typeof remark>[] = [];
  const say = (...line: Parameters<typeof remark>): void => {
    if (asking) return void held.push(line);
    if (hasLiveLine) process.stderr.write(CLEAR_LINE);
    remark(...line);
  };

  const onState = (state: RunState): void => {
    if (asking && !state.asks.some(({ id }) => id === asking?.id)) asking.abort.abort();
    const ask = state.asks.find(({ id }) => !shown.has(id));
    if (!ask || asking) return;
    shown.add(ask.id);
    say(`\n${describeAsk(ask, state)}`, 'yellow');
    if (!isAttended()) return say(howToAnswer(state));
    process.stderr.write('\u0007');
    asking = { id: ask.id, abort: new AbortController() };
    void askUser(ask, asking.abort.signal)
      .then((answer) => handle.send({ kind: 'answer', id: ask.id, answer }))
      // It was answered elsewhere, or ran out of time.
      .catch(() => {})
      .then(() => {
        asking = undefined;
        if (handle.state.asks.some(({ id }) => id === ask.id)) say(`\n${howToAnswer(state)}`);
        for (const line of held.splice(0)) say(...line);
        onState(handle.state);
      });
  };
  const unwatch = handle.watch((update) => {
    if (update.kind === 'state') return onState(update.state);
    const line = describeEvent(update.event, options);
    // Questions and the end are shown in full.
    if (line && update.event.kind !== 'end' && update.event.kind !== 'ask') say(...line);
  });
  onState(handle.state);

  let frame = 0;
  const draw = (): void => {
    const line = `${SPINNER[frame++ % SPINNER.length]} ${liveLine(handle.state)}`;
    if (!asking) process.stderr.write(CLEAR_LINE + clip(line, (process.stderr.columns || 80) - 1));
  };
  const timer = hasLiveLine ? setInterval(draw, 120) : undefined;
  const state = await handle.ended;
  clearInterval(timer);
  unwatch();
  asking?.abort.abort();
  if (hasLiveLine) process.stderr.write(CLEAR_LINE);
  return state;
}

function liveLine(state: RunState): string {
  const { calls, tokens } = totalsOf(state);
  const now = state.timeline.at(-1);
  if (state.asks.length > 0) return 'Waiting for your answer';
  const doing = state.wait
    ? `Retrying in ${duration(state.wait.until - Date.now())}`
    : `${activityOf(state)}${now?.phase && state.step === 'design' ? `: ${now.phase}` : ''} ${duration(Date.now() - (now?.at ?? state.startedAt))}`;
  return `${doing} · ${plural(calls, 'call')} · ${plural(tokens, 'token')}`;
}
