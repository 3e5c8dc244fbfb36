import { createInterface } from 'node:readline/promises';
import type { Answer, Ask } from '../core/ask.ts';
import { oneLine } from '../core/text.ts';

/** Reads one line from the terminal. Rejects when `signal` aborts, or the input ends. */
async function askLine(prompt: string, signal?: AbortSignal): Promise<string> {
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new AbortController();
  // While it reads, Ctrl+C comes to the reader rather than to the process.
  reader.on('SIGINT', () => {
    reader.close();
    process.kill(process.pid, 'SIGINT');
  });
  reader.on('close', () => closed.abort());
  try {
    return (
      await reader.question(prompt, { signal: AbortSignal.any([closed.signal, ...(signal ? [signal] : [])]) })
    ).trim();
  } finally {
    reader.close();
  }
}

export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test(await askLine(`${question} [y/N] `).catch(() => ''));
}

/** Only a typed choice counts, so that a stray Enter from an hour ago allows nothing. */
export async function askUser({ subject }: Ask, signal: AbortSignal): Promise<Answer> {
  const replies: string[] = [];
  for (const { question, assumption } of subject.kind === 'plan' ? subject.questions : []) {
    replies.push(await askLine(`${oneLine(question, 500)} [${oneLine(assumption)}] `, signal));
  }
  const isAction = subject.kind === 'action' || subject.kind === 'write';
  for (;;) {
    const choice = await askLine(
      isAction ? '[y] allow once, [a] allow for this run, [n] deny: ' : '[y] yes, [n] no: ',
      signal,
    );
    if (/^y(es)?$/i.test(choice)) return { choice: 'once', replies };
    if (isAction && /^a(lways)?$/i.test(choice)) return { choice: 'always' };
    if (!/^no?$/i.test(choice)) continue;
    if (subject.kind === 'commands') return { choice: 'deny' };
    const prompt = isAction
      ? 'A note for the agent (optional): '
      : 'Comments to send it back with (none stops the run): ';
    return { choice: 'deny', note: (await askLine(prompt, signal)) || undefined, replies };
  }
}
