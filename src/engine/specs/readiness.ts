import { existsSync, realpathSync } from 'node:fs';
import { isSkillInstalled } from '../../config/skill.ts';
import { readSpec } from '../../config/spec/read.ts';
import { recentRuns } from '../../store/runs.ts';
import { readUserFile } from '../../system/files.ts';
import { findCheckout, gitPath } from '../../system/paths.ts';
import { passesOf } from './passes.ts';

export interface Readiness {
  score: number;
  items: { name: string; points: number; met: boolean; fix: string }[];
  /** Markdown. */
  badge: string;
}

const RUNS_CONSULTED = 50;

/** How ready a project is to run its spec, from 0 to 100. */
export function readinessOf(cwd: string, file: string): Readiness {
  const checkout = findCheckout(cwd);
  const isPresent = existsSync(file);
  const pass = isPresent ? passesOf({ cwd }, file).at(-1) : undefined;
  const outcomes = [
    ...(pass ? [{ at: pass.at, passed: pass.status === 'success' }] : []),
    ...(isPresent && checkout ? lastRunOf(checkout, gitPath(checkout, realpathSync.native(file))) : []),
  ];
  const last = outcomes.toSorted((one, other) => one.at - other.at).at(-1);
  const items = [
    { name: 'spec present', points: 20, met: isPresent, fix: 'loop-cursor spec new "goal"' },
    {
      name: 'spec valid',
      points: 30,
      met: isPresent && readSpec(readUserFile(file)).spec !== undefined,
      fix: 'loop-cursor spec verify',
    },
    { name: 'run history', points: 15, met: last !== undefined, fix: 'loop-cursor spec run' },
    { name: 'last run passed', points: 15, met: last?.passed ?? false, fix: 'loop-cursor run --spec LOOP_SPEC.md' },
    {
      name: 'skill installed',
      points: 10,
      met: isSkillInstalled(checkout ?? cwd) || isSkillInstalled(cwd),
      fix: 'loop-cursor spec install',
    },
    { name: 'git', points: 10, met: checkout !== undefined, fix: 'git init' },
  ];
  const score = items.reduce((sum, { met, points }) => sum + (met ? points : 0), 0);
  const color = score >= 80 ? 'brightgreen' : score >= 50 ? 'yellow' : 'red';
  return {
    score,
    items,
    badge: `![Loop readiness: ${score}/100](https://img.shields.io/badge/loop%20readiness-${score}%2F100-${color})`,
  };
}

function lastRunOf(checkout: string, path: string): { at: number; passed: boolean }[] {
  for (const { state } of recentRuns(checkout, RUNS_CONSULTED)) {
    if (state.source.kind !== 'spec' || state.source.path !== path || !state.ending) continue;
    return [{ at: state.timeline.at(-1)?.at ?? state.startedAt, passed: state.ending.cause === 'complete' }];
  }
  return [];
}
