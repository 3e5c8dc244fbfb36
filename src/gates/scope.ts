import type { FileChange, Scope } from '../core/scope.ts';

export type Ruling = { kind: 'free' | 'unplanned' | 'guarded' } | { kind: 'refused'; reason: string };

/** The one rule on changing a file in the worktree: G5 applies it before a change, and audits A1 and A2 after. */
export function ruleOn(change: FileChange, scope: Scope): Ruling {
  if (scope.step === 'design' || scope.step === 'review' || scope.frozen.includes(change.path)) {
    return { kind: 'refused', reason: `${change.path} may not change in the ${scope.step} step.` };
  }
  return { kind: scope.named && !scope.named.includes(change.path) ? 'unplanned' : 'free' };
}
