import * as z from 'zod';
import type { RunState } from '../core/state.ts';
import type { RunFolder } from './run-folder.ts';

/** The run as it was before one step: its state, and through `head` its code. */
export interface Savepoint {
  id: number;
  state: RunState;
}

/** The first state saved under an id stands, since a resume comes to the same step again. */
export function keepSavepoint(folder: RunFolder, state: RunState): void {
  const name = `savepoints/${state.serial}.json`;
  if (!folder.has(name)) folder.write(name, JSON.stringify(state));
}

/** Oldest first, less any that is damaged. */
export function savepointsOf(folder: RunFolder): Savepoint[] {
  return folder
    .list('savepoints')
    .filter((name) => /^\d+\.json$/.test(name))
    .flatMap((name) => {
      try {
        return [{ id: Number.parseInt(name, 10), state: folder.read(`savepoints/${name}`) }];
      } catch (error) {
        if (error instanceof SyntaxError || error instanceof z.ZodError) return [];
        throw error;
      }
    })
    .toSorted((one, other) => one.id - other.id);
}
