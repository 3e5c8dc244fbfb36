import { join } from 'node:path';
import * as z from 'zod';
import { oneLine } from '../../core/text.ts';
import { readProjectJson } from './project-json.ts';

export const HOOKS_FILE = '.cursor/hooks.json';

export interface ProjectHooks {
  hooks: Record<string, Hook[]>;
  /** One sentence for each thing that was left out. */
  problems: string[];
}

/** The project's own hooks, less any that the SDK would reject: one bad entry silently voids the whole file. */
export function readProjectHooks(checkout: string): ProjectHooks {
  const file = readProjectJson(join(checkout, HOOKS_FILE), HooksFile);
  if (file === undefined) return { hooks: {}, problems: [] };
  if ('problem' in file) return { hooks: {}, problems: [`${HOOKS_FILE} is left out: ${file.problem}.`] };

  const hooks: ProjectHooks['hooks'] = {};
  const problems: string[] = [];
  const leaveOut = (name: string, why: string): void =>
    void problems.push(`The hook ${oneLine(name)} in ${HOOKS_FILE} is left out: ${oneLine(why)}.`);
  for (const [event, entries] of Object.entries(file.value.hooks)) {
    if (!EVENTS.includes(event)) leaveOut(event, 'Cursor has no such event');
    else if (!Array.isArray(entries)) leaveOut(event, 'it must be a list');
    else {
      hooks[event] = entries.flatMap((entry, index) => {
        const { data, error } = Hook.safeParse(entry);
        if (error)
          leaveOut(`${event}[${index}]`, error.issues.map((i) => `${i.path.join('.')} ${i.message}`).join('; '));
        return data ? [data] : [];
      });
    }
  }
  return { hooks, problems };
}

const HooksFile = z.object({ hooks: z.record(z.string(), z.unknown()).default({}) });

const EVENTS = [
  ['sessionStart', 'sessionEnd', 'workspaceOpen', 'beforeSubmitPrompt', 'preCompact', 'stop'],
  ['preToolUse', 'postToolUse', 'postToolUseFailure', 'subagentStart', 'subagentStop'],
  ['beforeShellExecution', 'afterShellExecution', 'beforeMCPExecution', 'afterMCPExecution'],
  ['beforeReadFile', 'afterFileEdit', 'beforeTabFileRead', 'afterTabFileEdit'],
  ['afterAgentResponse', 'afterAgentThought'],
].flat();

const filled = z.string().regex(/\S/, 'must not be empty');
const AnyHook = z.looseObject({
  matcher: z.string().refine(isMatcher, 'is not a regular expression').optional(),
  timeout: z.number().positive().optional(),
  loop_limit: z.int().positive().nullish(),
  failClosed: z.boolean().optional(),
});
const Hook = z.discriminatedUnion('type', [
  AnyHook.extend({ type: z.literal('command').optional(), command: z.string() }),
  AnyHook.extend({ type: z.literal('prompt'), prompt: filled, model: filled.optional() }),
]);
export type Hook = z.infer<typeof Hook>;

function isMatcher(matcher: string): boolean {
  try {
    return matcher === '*' || Boolean(new RegExp(matcher));
  } catch {
    return false;
  }
}
