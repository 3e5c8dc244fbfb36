import { join } from 'node:path';
import { readIfPresent } from '../../system/files.ts';
import { filesIn } from '../folders.ts';
import type { Place, Project } from './toolchain.ts';

const TARGETS = [
  ['build', ['build', 'all']],
  ['types', ['typecheck', 'type-check']],
  ['lint', ['lint']],
  ['test', ['test', 'tests', 'check']],
] as const;

export function make({ folder }: Place): Project | undefined {
  const [file] = filesIn(folder, /^(GNUmakefile|[Mm]akefile)$/);
  const rules = rulesIn((file && readIfPresent(join(folder, file))) ?? '');
  const reachedBy = (target: string): Set<string> => {
    const reached = new Set([target]);
    for (const name of reached) for (const needed of rules.get(name)?.needs ?? []) reached.add(needed);
    return reached;
  };
  const changesThings = (target: string): boolean =>
    [...reachedBy(target)].some((name) => /^(install|deploy|publish|release|push)$/.test(name)) ||
    /--(fix|write|watch)\b/.test(rules.get(target)?.recipe ?? '');

  const chosen = TARGETS.flatMap(([kind, names]) => {
    const target = names.find((name) => rules.has(name) && (kind === 'test' || !changesThings(name)));
    return target ? [{ kind, target }] : [];
  });
  const checks = chosen
    .filter(({ target }) => !chosen.some((other) => other.target !== target && reachedBy(other.target).has(target)))
    .map(({ kind, target }) => ({ kind, folder, command: `make ${target}` }));
  return checks.length > 0 ? { setup: [], checks } : undefined;
}

function rulesIn(makefile: string): Map<string, { needs: string[]; recipe: string }> {
  const text = makefile.replace(/\r/g, '').replace(/\\\n/g, ' ');
  const rules = [...text.matchAll(/^(\w[\w ./-]*)::?(?![:=])([^\n#;=]*)(?:[#;].*)?$((?:\n\t.*)*)/gm)];
  return new Map(
    rules.flatMap(([, targets = '', needs = '', recipe = '']) =>
      targets.split(' ').map((target) => [target, { needs: needs.trim().split(/\s+/), recipe }] as const),
    ),
  );
}
