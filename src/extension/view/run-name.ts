import type { RunState } from '../../core/state.ts';
import { oneLine } from '../../core/text.ts';

/** What a run is called in a list or a message: its goal's first paragraph, without the code or detail below it. */
export function nameOf({ goal }: Pick<RunState, 'goal'>, limit: number): string {
  return oneLine(goal.trimStart().split(/\n\s*\n/, 1)[0] ?? '', limit);
}

/** Runs of one goal differ only in this. */
export function startOf({ startedAt }: Pick<RunState, 'startedAt'>, language: string): string {
  return new Date(startedAt).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' });
}
