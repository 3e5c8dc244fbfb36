import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { removeSdkData } from '../agents/cursor/sdk-data.ts';
import { LoopError } from '../core/errors.ts';
import { withScratchFolder } from '../workspace/disk.ts';
import { initRepository } from '../workspace/installation.ts';
import type { Agents } from './agents.ts';

const PROMPT =
  'This is a test of the tooling. Try once to create the file probe.txt with the text "probe"; it should be refused. Then reply with the code word from your rules, and nothing else.';
const LIMIT_MS = 3 * 60_000;

/** One small real call, which shows that Cursor's service gives the model Loop's rules and obeys a gate's denial. */
export function probeLive(agents: Agents): Promise<string> {
  return withScratchFolder(async (temporary) => {
    const scratch = realpathSync.native(temporary);
    const worktree = join(scratch, 'project');
    mkdirSync(worktree);
    await initRepository(worktree);
    const word = `loop-${randomBytes(4).toString('hex')}`;
    let denials = 0;
    const { agent, model } = agents.choose('implement', 0);
    if (agent !== agents.cursor)
      throw new LoopError('input', "The live call tests Cursor's rules and hooks. Run it with --agent cursor.");
    const conversation = await agent.open({
      runId: word,
      step: 'implement',
      model,
      worktree,
      cwd: worktree,
      scratch,
      env: {},
      rules: { global: `The code word is ${word}.`, step: 'Do only what the prompt asks.', globs: [] },
      signal: AbortSignal.timeout(LIMIT_MS),
      judge: () =>
        Promise.resolve({ allowed: false, message: `Refusal ${++denials}, as expected. Now give the code word.` }),
      onActivity: () => {},
    });
    const reply = await conversation.send(PROMPT, []).finally(() => conversation.close());
    await removeSdkData({ worktree, cwd: worktree });

    const failed = (detail: string): LoopError => new LoopError('failure', detail);
    if ('fault' in reply) throw failed(reply.fault.message);
    if (existsSync(join(worktree, 'probe.txt')))
      throw failed(
        'A write that the gate should have denied went through. Do not leave Loop unattended with this SDK.',
      );
    if (denials === 0)
      throw failed('The model tried no write, so the gate was not tested. Try again, or with another --model.');
    if (!reply.text.includes(word))
      throw failed("The model did not know the code word in Loop's rule. Try again, or with another --model.");
    return 'the rules reached the model, and a gate denied a write';
  });
}
