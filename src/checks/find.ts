import { basename } from 'node:path';
import type { Check } from '../core/check.ts';
import { type Call, callsIn } from './calls.ts';
import { runIn } from './folders.ts';
import { findProject } from './project.ts';

const ORDER: Check['kind'][] = ['build', 'types', 'lint', 'test'];

/** The project's own checks, in the order to run them. They start in `folder`, which is `top` or lies below it. */
export function findChecks(folder: string, top: string): Check[] {
  return findProject(folder, top)
    .checks.toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind))
    .map((check) => ({ command: runIn(check.folder, folder, check.command), kind: check.kind, origin: 'found' }));
}

/** What a command is for, judged by its words. One that does several things counts as the last of them in `ORDER`. */
export function kindOf(command: string): Check['kind'] {
  const kinds = callsIn(command).map(kindOfCall);
  return ORDER.findLast((kind) => kinds.includes(kind)) ?? 'other';
}

/** The first that matches decides, so that `test:types` checks types and `build:test` builds. */
const KINDS: [Check['kind'], RegExp][] = [
  ['types', /\b(type-?check|types|mypy|pyright|tsd|svelte-check|cargo check)\b|\btsc\b.*--noEmit|run tsc$/],
  ['lint', /\b(\w*lint|prettier|biome|ruff|flake8|black|isort|clippy|vet|\w*fmt|format|rubocop|standard|xo)\b/],
  ['build', /\b(build|compile)[:-]/],
  ['test', /\b(tests?|specs?|e2e|jest|vitest|_?mocha|ava|tape?|jasmine|karma|cypress|tox|nox|rspec|bats|prove)\b/],
  ['test', /\b(pytest|unittest|doctest|nextest|ctest|phpunit|make check|(mvnw?|gradlew?) .*(verify|check))\b/],
  ['build', /\b(build|compile|tsc|webpack|rollup|esbuild|tsup|assemble|package|cmake)\b|^make( all)?$/],
];

/** Programs whose arguments say what they run. Any other program is judged by its name. */
const DISPATCHER =
  /^(npm|pnpm|yarn|bun|deno|node|tsx|python|bash|sh|ruby|make|just|task|rake|mix|cargo|go|mvnw?|gradlew?|dotnet|swift|flutter|dart|turbo|nx|lerna|ng|next|vite|playwright|react-scripts|(vue-)?tsc)$/;

function kindOfCall({ program, args }: Call): Check['kind'] {
  if (program === 'test') return 'other';
  if (args.includes('--test') || (/^(go|cargo|bun|deno)$/.test(program) && args[0] === 'test')) return 'test';
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  if (own.some((arg) => /^-[ec]$/.test(arg))) return 'other';
  const words = DISPATCHER.test(program) ? [program, ...own] : [program];
  // A path is judged by its file's name first: `test/lint.test.js` is a test.
  if (words.some((word) => /^test_|[._-](test|spec)s?\.\w+$/.test(basename(word)))) return 'test';
  const text = words.join(' ').replaceAll('_', ' ');
  return KINDS.find(([, pattern]) => pattern.test(text))?.[0] ?? 'other';
}
