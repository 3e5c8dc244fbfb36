import { spawnSync } from 'node:child_process';
import { basename, dirname, join } from 'node:path';
import { AGENT_STEPS } from '../core/steps.ts';
import { unique } from '../core/text.ts';
import { childEnvironment } from '../system/environment.ts';
import { gitPath, isWithin, LOOP_FOLDER } from '../system/paths.ts';
import type { Places } from './places.ts';
import type { Policy } from './policy.ts';
import { ruleOn } from './scope.ts';
import type { Change } from './shell/effects.ts';
import { entriesOf, fixedFolderOf, isPattern, reaches } from './shell/patterns.ts';
import { statsOf } from './shell/real-path.ts';
import { hasUnknown } from './shell/unknown.ts';
import { type Concern, outcomeOf } from './verdicts.ts';

const RULE_PREFIX = 'loop-cursor-';
const LOOPS_FILES = [
  LOOP_FOLDER,
  ...['hooks.json', '.gitignore', 'mcp.json', 'sandbox.json'].map((name) => `.cursor/${name}`),
  ...['global', ...AGENT_STEPS.map((step) => `phase-${step}`)].map((name) => `.cursor/rules/${RULE_PREFIX}${name}.mdc`),
];
const BUILD_OUTPUT = /(^|\/)(node_modules|dist|build|target|coverage|__pycache__|\.venv|\.\w*_?cache)(\/|$)/;
/** Past this many files in a folder, the audit after the call finds what the gate did not. */
const MAX_FILES_LISTED = 2000;

/** G7 and G5 on a change inside the worktree. */
export function judgeWorktreeChange(
  change: Change,
  doing: string,
  places: Places,
  policy: Policy,
): Concern | undefined {
  if (touchesLoopsFiles(change, places)) {
    const reason = `${doing} would change Loop's hooks, rules or link to git.`;
    return { kind: 'loop', reason, advice: "Leave those as they are, and name only the project's own files." };
  }
  const { scope } = policy;
  const readOnly = scope.step === 'design' || scope.step === 'review';
  if (change.by === 'neutral' || (change.by === 'program' && readOnly)) return undefined;

  const own = gitPath(places.worktree, change.path);
  const isOneFile = !hasUnknown(own) && (!/[*?]/.test(own) || change.by === 'tool');
  const isOutput = (path: string): boolean => BUILD_OUTPUT.test(path) && !scope.existed(path);
  const after = change.kind === 'delete' ? null : change.after;
  const isByProduct = change.by === 'program' || (change.kind === 'delete' && !readOnly);
  let unplanned: string | undefined;
  const held = filesHeld(change, places, policy);
  // What a folder holds says more than its name does.
  const paths = held.length === 0 && (readOnly || (isOneFile && !statsOf(change.path)?.isDirectory())) ? [own] : held;
  for (const path of paths) {
    const ruling = ruleOn({ path, before: change.before, after }, scope);
    if (ruling.kind === 'refused' && !(isByProduct && isOutput(path))) {
      return {
        kind: 'outOfScope',
        reason: path === own ? ruling.reason : `${doing} includes ${path}. ${ruling.reason}`,
        advice: ruling.advice,
      };
    }
    if (ruling.kind === 'unplanned' && change.by !== 'program' && !isOutput(path)) unplanned ??= path;
  }
  if (change.kind === 'delete' && change.deep && /^\*+(\/\*)?$/.test(own)) {
    return { kind: 'risky', reason: `${doing} empties the whole worktree.`, advice: 'Name what to delete instead.' };
  }
  // Asking git costs a process, so only when the answer matters.
  if (!unplanned || outcomeOf('unplanned', policy.mode) === 'pass' || isIgnored(unplanned, places)) return undefined;
  const advice = 'Keep to the planned files, and use the temp folder for scratch work.';
  return { kind: 'unplanned', reason: `The plan does not name ${unplanned}.`, advice };
}

function touchesLoopsFiles(change: Change, { worktree, cwd }: Places): boolean {
  const { path } = change;
  const link = join(worktree, '.git');
  if (isWithin(link, path)) return true;
  if (!sweeps(change) && !/\.cursor/i.test(gitPath(worktree, path))) return false;
  const tops = unique([worktree, cwd]);
  const isRule = (top: string): boolean =>
    dirname(path) === join(top, '.cursor/rules') && basename(path).startsWith(RULE_PREFIX);
  const files = [link, ...tops.flatMap((top) => LOOPS_FILES.map((file) => join(top, file)))];
  // A file or a link in a folder's place hides what the folder held.
  const replacesFolder = change.by !== 'neutral' && change.by !== 'program' && !isPattern(path);
  return tops.some(isRule) || files.some((file) => reaches(path, file, change.deep || replacesFolder));
}

/** Whether it changes everything that it matches. A search and replace across a tree changes only a few files. */
function sweeps({ kind, path, deep, by }: Change): boolean {
  return deep || (by !== 'tool' && isPattern(path) && (kind === 'delete' || !path.includes('**')));
}

/** The frozen files, and those from before the run, that a change to a folder or a pattern takes with it. */
function filesHeld(change: Change, { worktree }: Places, { scope }: Policy): string[] {
  if (!sweeps(change) || hasUnknown(change.path)) return [];
  const files = [...scope.frozen];
  // What a simpler pattern matches on disk comes as changes of their own.
  const descends = change.path.includes('**') || statsOf(change.path)?.isDirectory();
  const folders = descends ? [gitPath(worktree, fixedFolderOf(change.path))] : [];
  for (const folder of folders) {
    if (files.length > MAX_FILES_LISTED) break;
    for (const entry of entriesOf(join(worktree, folder))) {
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      if (scope.existed(path)) (entry.isDirectory() ? folders : files).push(path);
    }
  }
  return files.filter((file) => reaches(change.path, join(worktree, file), change.deep));
}

function isIgnored(path: string, { worktree }: Places): boolean {
  const options = { cwd: worktree, env: childEnvironment(), input: `${path}\0`, timeout: 5000, windowsHide: true };
  return spawnSync('git', ['check-ignore', '-z', '--stdin'], options).status === 0;
}
