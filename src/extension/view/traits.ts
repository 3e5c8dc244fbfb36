import type { RunState } from '../../core/state.ts';
import { hasBranch } from '../../core/summary.ts';

/** What decides whether a command applies to a run: in the palette, the tree's menus and the sidebar alike. */
export const TRAITS = {
  stored: () => true,
  live: (state) => !state.ending,
  asking: (state) => state.asks.length > 0,
  waiting: (state) => state.wait !== null,
  ended: (state) => isKept(state),
  resumable: (state) => isKept(state) && state.ending?.cause !== 'complete',
  unfinished: (state) => state.ending?.cause !== 'complete' && state.taken?.how !== 'discarded',
  planned: (state) => state.design !== null,
  changed: hasChanges,
  rewindable: (state) => isKept(state) && state.ending?.cause !== 'plan-only',
  takeable: (state) => isKept(state) && hasChanges(state),
  tryable: hasBranch,
} satisfies Record<string, (state: RunState) => boolean>;
export type Trait = keyof typeof TRAITS;

/** Whether the user has taken the work as it is now, rather than an earlier part of it. */
export function isTaken({ taken, head }: RunState): boolean {
  return taken?.commit === head.commit;
}

function isKept({ ending, taken }: RunState): boolean {
  return ending !== null && taken?.how !== 'discarded';
}

function hasChanges({ base, head }: RunState): boolean {
  return head.tree !== base.tree;
}
