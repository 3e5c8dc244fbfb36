import * as z from 'zod';
import type { Action } from '../../core/action.ts';
import type { AgentShell } from './shell.ts';

export type HookRequest = { event: 'sessionStart' } | { event: 'preToolUse'; action: Action; speaker: string };

/** Reads what the SDK gives a hook. Throws at anything that it cannot be sure of. */
export function readHookPayload(json: string, dialect: AgentShell['dialect']): HookRequest {
  const payload = Payload.parse(JSON.parse(json));
  if (payload.hook_event_name === 'sessionStart') return { event: 'sessionStart' };
  const action = actionOf(payload.tool_name, payload.tool_input, dialect);
  return { event: 'preToolUse', action, speaker: payload.conversation_id };
}

const Payload = z.discriminatedUnion('hook_event_name', [
  z.object({ hook_event_name: z.literal('sessionStart') }),
  z.object({
    hook_event_name: z.literal('preToolUse'),
    conversation_id: z.string(),
    tool_name: z.string(),
    tool_input: z.unknown().optional(),
  }),
]);

const Command = z.object({ command: z.string(), cwd: z.string().nullish() });
const File = z.object({ file_path: z.string().min(1) });
/** A write of bytes, such as an image, has no text. */
const Write = File.extend({ content: z.string().nullish() });
const Search = z.object({ file_path: z.string().nullish() });

function actionOf(name: string, input: unknown, shell: AgentShell['dialect']): Action {
  switch (name) {
    case 'Shell': {
      const { command, cwd } = Command.parse(input);
      return { kind: 'shell', command, shell, ...(cwd ? { cwd } : {}) };
    }
    case 'Write': {
      const { file_path, content } = Write.parse(input);
      return { kind: 'write', path: file_path, content: content ?? '' };
    }
    case 'Delete':
      return { kind: 'delete', path: File.parse(input).file_path };
    case 'Read':
      return { kind: 'read', path: File.parse(input).file_path };
    case 'Grep':
    case 'List':
    case 'ReadLints':
      return { kind: 'read', path: Search.parse(input).file_path || '.' };
    default:
      return { kind: 'tool', name, input };
  }
}
