import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import { LOOP_FOLDER } from '../system/paths.ts';
import { parentsOf } from './disk.ts';
import type { Git } from './git.ts';

/** Ends the name of a file or folder while Loop is writing it. */
export const UNFINISHED = '.loop-unfinished';

/** Names that tools give to what they generate, at any depth. Not `build`, `dist` or `vendor`: people write those too. */
const JUNK = [
  ['node_modules', '.pnpm-store', '.npm', '.eslintcache', '*.tsbuildinfo', '.nyc_output', '.turbo', '.parcel-cache'],
  ['.next', '.nuxt', '.svelte-kit', '.yarn/install-state.gz', '.yarn/unplugged'],
  ['__pycache__', '*.pyc', '.venv', '*.egg-info', '.eggs', '.tox', '.nox', '.coverage', '.hypothesis'],
  ['.pytest_cache', '.mypy_cache', '.ruff_cache', '.ipynb_checkpoints'],
  ['.gradle', '.dart_tool', '.terraform', '.DS_Store', 'Thumbs.db'],
  [LOOP_FOLDER, '.cursor/rules/loop-cursor-*.mdc', `*${UNFINISHED}`],
].flatMap((names) => names.map((name) => `**/${name}`));

/** Files by which a cache, such as cargo's `target`, or a virtual environment of any name declares itself. */
const MARKERS = ['CACHEDIR.TAG', 'pyvenv.cfg'];

const matchesJunk = picomatch(JUNK, { dot: true });

export function hasJunkName(path: string): boolean {
  return [...parentsOf(path), path].some((part) => matchesJunk(part.replaceAll(/[\r\n]/g, '_')));
}

/** Options that keep `git ls-files` out of junk, less the junk that `wanted` names. */
export function junkExclusions(wanted = ''): string[] {
  const named = wanted.split('/').filter(Boolean);
  const unwanted = JUNK.filter((glob) => !named.some((name) => picomatch.isMatch(name, glob, { dot: true })));
  // To git a bare name means the same, and is far quicker to match.
  return unwanted.map((glob) => `--exclude=${glob.replace(/^\*\*\/(?=[^/]+$)/, '')}`);
}

/** Files that are neither in the index, ignored nor junk. A nested repository is one entry that ends in a slash. */
export async function listUntracked(git: Git): Promise<string[]> {
  // Marked folders at the top are not even entered; deeper ones are dropped from the list.
  const markedAtTop = readdirSync(git.folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && MARKERS.some((name) => existsSync(join(git.folder, entry.name, name))))
    .map(({ name }) => `--exclude=/${name.replace(/[\\*?[]/g, '\\$&')}/`);
  const paths = await git.fields([
    'ls-files',
    '-z',
    '--others',
    '--exclude-standard',
    ...junkExclusions(),
    ...markedAtTop,
  ]);
  const marked = new Set(paths.filter((path) => MARKERS.includes(posix.basename(path))).map(posix.dirname));
  return marked.size === 0 ? paths : paths.filter((path) => !parentsOf(path).some((parent) => marked.has(parent)));
}
