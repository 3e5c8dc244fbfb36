import * as z from 'zod';
import { Tail } from '../tail.ts';
import { targetOf } from '../tool-target.ts';
import type { Preset, TurnContext } from './preset.ts';
import { commandLine, modelFlags } from './program.ts';

const INSTALL = 'Install the Cursor CLI (https://cursor.com/cli) and run `cursor-agent login`.';

export const cursorCli: Preset = {
  check: async () => void commandLine('cursor-agent', [], INSTALL),
  caches: [],
  launch(turn) {
    // `--trust` accepts the new folder and grants no tool. Without `--force`, the CLI refuses what it would ask about.
    const force = turn.settings.mode === 'unsafe' ? ['--force'] : [];
    const args = ['--print', '--output-format=stream-json', '--trust', ...force, ...modelFlags(turn.call)];
    let unfinished = new Tail();
    let succeeded = false;
    return {
      command: commandLine('cursor-agent', args, INSTALL),
      read(stdout) {
        const texts = stdout.split(/(?<=\n)/).map((piece) => {
          unfinished.add(piece);
          if (!piece.endsWith('\n')) return '';
          const line = unfinished.text;
          unfinished = new Tail();
          const event = parseEvent(line);
          if (event?.type === 'result') succeeded = !event.is_error;
          // What is not JSON is a message of the CLI's own.
          return event ? show(event, turn) : /^\s*\{|\}\s*$/.test(line) ? '' : line;
        });
        return texts.join('');
      },
      reply: (text) => (succeeded ? text : undefined),
    };
  },
};

const Event = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('assistant'),
    message: z.object({ content: z.array(z.object({ text: z.string().default('') })) }),
  }),
  z.object({
    type: z.literal('tool_call'),
    subtype: z.enum(['started', 'completed']),
    call_id: z.string(),
    tool_call: z.record(z.string(), z.object({ args: z.unknown().optional() }).catch({})),
  }),
  z.object({ type: z.literal('result'), is_error: z.boolean().default(false), result: z.string().default('') }),
]);
type Event = z.infer<typeof Event>;

function parseEvent(line: string): Event | undefined {
  try {
    return Event.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

function show(event: Event, { call, watchdog }: TurnContext): string {
  if (event.type === 'assistant') return event.message.content.map(({ text }) => text).join('');
  if (event.type === 'result') return event.is_error ? `\n${event.result}\n` : '';
  if (event.subtype === 'completed') {
    watchdog.commandEnded(event.call_id);
    return '';
  }
  const [key = 'tool', tool] = Object.entries(event.tool_call).find(([name]) => name.endsWith('ToolCall')) ?? [];
  watchdog.commandStarted(event.call_id);
  call.onActivity({ kind: 'tool', name: key.replace(/ToolCall$/, ''), target: targetOf(tool?.args) });
  return '\n\n';
}
