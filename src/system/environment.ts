import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

/** Keys that the SDK reads, what would point git at another repository, and what belongs to Loop's own host. */
const WITHHELD = new Set([
  'CURSOR_API_KEY',
  'GROK_BUILD_API_KEY',
  'GIT_DIR',
  'GIT_WORK_TREE',
  'GIT_INDEX_FILE',
  'GIT_COMMON_DIR',
  'GIT_OBJECT_DIRECTORY',
  'GIT_ALTERNATE_OBJECT_DIRECTORIES',
  'GIT_NAMESPACE',
  'GIT_PREFIX',
  'ELECTRON_RUN_AS_NODE',
  'NODE_TEST_CONTEXT',
]);

/** The environment for every process that Loop starts. An `undefined` in `changes` removes a variable. */
export function childEnvironment(changes: Record<string, string | undefined> = {}): Record<string, string> {
  const inherited = Object.entries(process.env).filter(([name]) => !WITHHELD.has(name.toUpperCase()));
  // Windows spells it `Path`, and a second spelling beside it would be ignored.
  const named = inherited.map(([name, value]) => [/^path$/i.test(name) ? 'PATH' : name, value] as const);
  const merged = Object.entries({ ...Object.fromEntries(named), ...changes });
  return Object.fromEntries(merged.filter((entry): entry is [string, string] => entry[1] !== undefined));
}

/** Every program of this name on PATH, in order. Relative entries are skipped: a repository could fill them. */
export function programsOnPath(name: string): string[] {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .filter(isProgram);
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
