import { Settings } from '../../src/core/settings.ts';
import { newRun } from '../../src/core/state.ts';

export const snapshot = (name) => ({ commit: `commit-${name}`, tree: `tree-${name}` });

/** A new run's state, with `changes` over it. */
export function stateWith({ settings = {}, ...changes } = {}) {
  const start = newRun({
    runId: '20270102-120000-00000',
    goal: 'Add a discount',
    source: { kind: 'goal' },
    attachments: [],
    planOnly: false,
    settings: Settings.parse(settings),
    startedAt: 0,
    folder: '',
    branch: 'loop/add-a-discount',
    worktree: '/worktree',
    origin: 'commit-base',
    base: snapshot('base'),
    findings: [],
  });
  return { ...start, ...changes };
}

/** A run of `npm test`. Without `tests`, the runner is one that Loop does not read. */
export function checkRun(outcome, tests, changes) {
  const counted = tests && {
    runner: 'node:test',
    passed: 0,
    failed: tests.failing?.length ?? 0,
    skipped: tests.skipping?.length ?? 0,
    failing: [],
    skipping: [],
    unloaded: [],
    ...tests,
  };
  const exitCode = outcome === 'passed' ? 0 : 1;
  return {
    command: 'npm test',
    outcome,
    exitCode,
    ms: 1,
    tests: counted ?? null,
    excerpt: '',
    tree: 't',
    log: 'l',
    ...changes,
  };
}
