import * as vscode from 'vscode';
import type { Answer, Ask } from '../../core/ask.ts';
import { LoopError } from '../../core/errors.ts';
import { clip } from '../../core/text.ts';
import { askFor, confirm } from '../messages.ts';
import type { Run } from '../run.ts';
import { askInFull } from '../view/ask-view.ts';
import { plain } from '../view/plain.ts';
import { type Commands, onRun } from './command.ts';

const MAX_DIALOG_TEXT = 1500;
const MAX_GUIDANCE = 10_000;

export const CONTROLLING: Commands = {
  stop: onRun('live', (run) => run.send({ kind: 'stop' })),
  retry: onRun('waiting', (run) => run.send({ kind: 'retry' })),
  windDown: onRun('live', async (run) => {
    await run.send({ kind: 'wind-down' });
    run.intend('pausing');
    vscode.window.setStatusBarMessage('Loop will pause when this step ends.', 5000);
  }),
  steer: onRun('unfinished', async (run, _, target) => {
    const text =
      target.text ?? (await askFor({ title: 'Loop: Steer', prompt: 'The agent is told now, and in later calls.' }));
    if (text.length > MAX_GUIDANCE) throw new LoopError('input', 'Guidance can have at most 10,000 characters.');
    await run.send({ kind: 'prompt', text });
  }),
  showQuestion: onRun('asking', (run, { documents }) =>
    documents.showText('Question.txt', askInFull(oldestAsk(run), run.state)),
  ),

  // The palette does not show what is asked, so these two do before they answer.
  approve: onRun('asking', async (run, { documents }) => {
    const ask = oldestAsk(run);
    const text = askInFull(ask, run.state);
    if (text.length > MAX_DIALOG_TEXT) await documents.showText('Question.txt', text);
    const isAction = ask.subject.kind === 'action' || ask.subject.kind === 'write';
    const choices = isAction ? ['Allow Once', 'Allow for This Run'] : ['Approve'];
    const choice = await confirm('Loop needs you', clip(text, MAX_DIALOG_TEXT), ...choices);
    await answer(run, ask, { choice: choice === 'Allow for This Run' ? 'always' : 'once' });
  }),
  deny: onRun('asking', async (run) => {
    const ask = oldestAsk(run);
    if (ask.subject.kind === 'commands') {
      await confirm('Say no, and stop the run?', clip(askInFull(ask, run.state), MAX_DIALOG_TEXT), 'Stop Run');
      return answer(run, ask, { choice: 'deny' });
    }
    const prompts = {
      action: 'A note for the agent, if you have one.',
      write: 'A note for the agent, if you have one.',
      plan: 'Comments send the plan back. With none, the run stops.',
      result: 'Comments send the work back. With none, the run stops.',
    };
    const note = await askFor({
      title: `Deny: ${plain(ask.question)}`,
      prompt: prompts[ask.subject.kind],
      validateInput: () => undefined,
    });
    await answer(run, ask, { choice: 'deny', note: note || undefined });
  }),
};

function oldestAsk({
  state: {
    asks: [ask],
  },
}: Run): Ask {
  if (!ask) throw new LoopError('input', 'That question is no longer open.');
  return ask;
}

function answer(run: Run, { id }: Ask, answer: Answer): Promise<void> {
  return run.send({ kind: 'answer', id, answer });
}
