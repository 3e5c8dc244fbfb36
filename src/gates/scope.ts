import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Objection } from '../core/action.ts';
import { isDependencyFile } from '../core/dependency-files.ts';
import type { FileChange, Scope } from '../core/scope.ts';
import { listSome } from '../core/text.ts';
import { holdsInlineTests, inlineTests, splitTests } from './inline-tests.ts';
import { guardedEdits } from './manifests.ts';
import { canSwayChecks, isRunBy, isTestConfiguration, isTestFile } from './test-files.ts';

/** `guarded` is a permitted edit to something that judges the work: the reviewer rules on it. */
export type Ruling = { kind: 'free' | 'unplanned' | 'guarded' } | ({ kind: 'refused' } & Objection);

const FREE: Ruling = { kind: 'free' };
const GUARDED: Ruling = { kind: 'guarded' };
const OR_DISPUTE =
  'Change the code instead. If it is wrong or must change, leave it and say so in your report\'s "dispute".';
/** Files other than manifests in which a new test has to be registered, or its output ignored. */
const TEST_WIRING = /(^|\/)(Makefile|CMakeLists\.txt|meson\.build|BUILD(\.bazel)?|\.gitignore|tsconfig[\w.-]*\.json)$/;

/** The one rule on changing a file in the worktree: G5 applies it before a change, and audits A1 and A2 after. */
export function ruleOn(raw: FileChange, scope: Scope): Ruling {
  const change = { path: raw.path, before: withUnixLines(raw.before), after: withUnixLines(raw.after) };
  const { path } = change;
  if (scope.step === 'design' || scope.step === 'review') {
    return refused(
      `The ${scope.step} step is read-only, so ${path} may not change.`,
      'Put what you found in your reply.',
    );
  }
  if (matches(path, scope.forbidden)) {
    return refused(
      `${path} is out of bounds for this run.`,
      'Do without it, or report "blocked" if the goal needs it.',
    );
  }
  const submodule = scope.submodules?.find((folder) => path.startsWith(`${folder}/`));
  // A deletion there is mostly of what a build left.
  if (submodule && change.after !== null) {
    return refused(
      `${path} is in the submodule ${submodule}, whose files no commit of this run can hold.`,
      'Do without it, or report "blocked" if the goal needs it.',
    );
  }
  return scope.step === 'tests' ? ruleInTests(change, scope) : ruleInImplement(change, scope);
}

/** Whether a path is one of `patterns`, lies in one of them, or fits one as a glob. */
export function matches(path: string, patterns: string[]): boolean {
  return patterns.some((pattern) => {
    const bare = pattern.replace(/\/+$/, '');
    if (bare === '' || bare === '.' || path === bare || path.startsWith(`${bare}/`)) return true;
    return /[*?{[]/.test(bare) && picomatch.isMatch(path, [bare, `${bare}/**`], { dot: true });
  });
}

function ruleInTests(change: FileChange, scope: Scope): Ruling {
  const { path, before, after } = change;
  if (!scope.existed(path)) return FREE;
  if (isTestConfiguration(path, scope.commands)) {
    return onlyAdds(before, after) ? GUARDED : unlessPlanned(path, scope, 'the test configuration');
  }
  if (isTestFile(path)) {
    const isOwn = after !== null && (scope.listed?.includes(path) ?? true);
    if (scope.frozen.includes(path)) return FREE;
    if (before && after?.startsWith(before.trimEnd())) return FREE;
    if (before && after && onlyAdds(before, after)) return GUARDED;
    return isOwn ? GUARDED : unlessPlanned(path, scope, 'an existing test that your report does not list');
  }
  if (isRunBy(path, scope.commands) && scope.disputed === path) return GUARDED;
  if (isDependencyFile(path) || TEST_WIRING.test(path)) return ruleOnManifest(change, scope) ?? FREE;
  if (holdsInlineTests(path) && after !== null && onlyAdds(codeOf(before), codeOf(after))) {
    return editedTests(change).length > 0 ? GUARDED : FREE;
  }
  return refused(
    `The tests step does not change existing code such as ${path}.`,
    'Write tests that fail without the change.',
  );
}

function ruleInImplement(change: FileChange, scope: Scope): Ruling {
  const { path } = change;
  if (scope.frozen.includes(path)) return refused(`${path} is a frozen proof test or fixture.`, OR_DISPUTE);
  if (scope.allowed.length > 0 && !matches(path, scope.allowed)) {
    return refused(
      `${path} is outside the allowed scope (${listSome(scope.allowed)}).`,
      'Stay inside it, or report "blocked".',
    );
  }
  const isNew = !scope.existed(path);
  if (isTestConfiguration(path, scope.commands)) {
    // New configuration can switch old tests off, but not in a folder or a project that has none.
    const governsTests = canSwayChecks(path, scope.commands) && scope.existed(posix.dirname(path));
    if (!isNew || governsTests) return unlessPlanned(path, scope, 'the test configuration');
  } else if (isTestFile(path) && !isNew) {
    return unlessPlanned(path, scope, 'an existing test');
  } else if (!isNew && scope.named && isRunBy(path, scope.commands)) {
    return matches(path, scope.named) ? GUARDED : unlessPlanned(path, scope, 'a program that a check runs');
  }
  const ruling = isNew ? undefined : (ruleOnManifest(change, scope) ?? ruleOnInlineTests(change, scope));
  const isExpected = !scope.named || matches(path, scope.named) || scope.scaffolding?.includes(path);
  return ruling ?? { kind: isExpected ? 'free' : 'unplanned' };
}

function ruleOnManifest({ path, before, after }: FileChange, scope: Scope): Ruling | undefined {
  const edits = before && after ? guardedEdits(path, before, after, scope.commands) : undefined;
  const parts = [...(edits?.changed ?? []), ...(scope.step === 'implement' ? (edits?.added ?? []) : [])];
  return parts.length > 0 ? unlessPlanned(path, scope, `used by the checks (${listSome(parts)})`) : undefined;
}

function ruleOnInlineTests(change: FileChange, scope: Scope): Ruling | undefined {
  const edited = holdsInlineTests(change.path) ? editedTests(change) : [];
  const proofs = edited.filter((name) => scope.inline?.[change.path]?.includes(name));
  if (proofs.length > 0) {
    return refused(`The proof tests in ${change.path} must keep their text: ${listSome(proofs)}.`, OR_DISPUTE);
  }
  return edited.length > 0
    ? unlessPlanned(change.path, scope, `home to existing tests (${listSome(edited)})`)
    : undefined;
}

/** The inline tests that a change rewrites or removes. */
function editedTests({ before, after }: FileChange): string[] {
  if (!before || after === undefined) return [];
  const now = inlineTests(after ?? '');
  return [...inlineTests(before)].filter(([name, text]) => now.get(name) !== text).map(([name]) => name);
}

function unlessPlanned(path: string, scope: Scope, what: string): Ruling {
  if (isPlanned(path, scope)) return GUARDED;
  const advice = scope.step === 'tests' ? 'Leave it as it is, and put your tests in a file of their own.' : OR_DISPUTE;
  return refused(`${path} is ${what}, and the plan does not name it.`, advice);
}

/** A folder or glob unfreezes tests only if it is itself about tests: `src/` or `**` names none. */
function isPlanned(path: string, scope: Scope): boolean {
  const named = scope.named ?? [];
  const aboutTests = named.filter((pattern) => isTestFile(pattern) || isTestFile(`${pattern}/`));
  return named.includes(path) || matches(path, aboutTests);
}

/** Whether every line survives, in order. Text that is not known yet is left to the audit. */
function onlyAdds(before: FileChange['before'], after: FileChange['after']): boolean {
  if (after === null) return false;
  if (before === undefined || after === undefined) return true;
  const kept = (before ?? '').split('\n').filter((line) => line.trim());
  let found = 0;
  for (const line of after.split('\n')) if (line.trim() === kept[found]?.trim()) found++;
  return found === kept.length;
}

function codeOf(source: FileChange['before']): FileChange['before'] {
  return source && splitTests(source).code;
}

function withUnixLines(text: FileChange['before']): FileChange['before'] {
  return text?.replaceAll('\r\n', '\n') ?? text;
}

function refused(reason: string, advice: string): Ruling {
  return { kind: 'refused', reason, advice };
}
