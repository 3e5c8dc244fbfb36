import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { attempt } from './attempt.ts';
import { rulesOf } from './makefile.ts';

type Parts = Map<string, string>;

const RUNS_SCRIPTS = /\b(npm|pnpm|yarn|bun|npm-run-all2?|run-[sp]|concurrently|turbo|nx|lerna|node --run)\b/;
const RUNNER_KEYS = ['jest', 'mocha', 'ava', 'tap', 'vitest', 'c8', 'nyc', 'xo', 'eslintConfig', 'eslintIgnore'];
const PYTHON_TOOLS = ['pytest', 'coverage', 'mypy', 'ruff', 'tox'];

/** For each kind of manifest: the parts of it that decide what the checks run. */
const GUARDED: Record<string, (text: string, commands: string[]) => [string, unknown][]> = {
  'package.json': (text, commands) => {
    const manifest = table(JSON.parse(text));
    const scripts = table(manifest.scripts);
    const used = [...usedScripts(scripts, commands)].map((name): [string, unknown] => [
      `script ${name}`,
      scripts[name],
    ]);
    return [...used, ...RUNNER_KEYS.map((key): [string, unknown] => [`key ${key}`, manifest[key]])];
  },
  'pyproject.toml': (text) => PYTHON_TOOLS.map((tool) => [`table tool.${tool}`, table(parseToml(text).tool)[tool]]),
  'setup.cfg': (text) => [['section tool:pytest', /^\[tool:pytest\][^[]*/m.exec(text)?.[0].trim()]],
  'Cargo.toml': (text) => {
    const manifest = parseToml(text);
    const lib = table(manifest.lib);
    const keys = {
      autotests: table(manifest.package).autotests,
      test: lib.test,
      doctest: lib.doctest,
      harness: lib.harness,
    };
    return Object.entries(keys).map(([key, value]) => [`key ${key}`, value]);
  },
  Makefile: (text, commands) => {
    const targets = commands.filter((command) => /\bmake\b/.test(command)).flatMap(wordsOf);
    return rulesOf(text)
      .filter(({ target }) => targets.includes(target))
      .map(({ target, recipe }) => [`target ${target}`, recipe]);
  },
};

/** What a change to a manifest does to the parts that the checks use. Undefined for any other file. */
export function guardedEdits(
  path: string,
  before: string,
  after: string,
  commands: string[],
): { changed: string[]; added: string[] } | undefined {
  const read = GUARDED[posix.basename(path)];
  if (!read) return undefined;
  const partsOf = (text: string): Parts | undefined => {
    const present = attempt(() => read(text.replace(/^\uFEFF/, ''), commands))?.filter(
      ([, value]) => value !== undefined,
    );
    return present && new Map(present.map(([name, value]) => [name, JSON.stringify(value)]));
  };
  const [was, is] = [partsOf(before), partsOf(after)];
  // A manifest that does not parse runs no check, so it hides nothing.
  if (!was || !is) return { changed: [], added: [] };
  // A check may be waiting for its script or target to be written. A new hook or runner key can only alter one.
  const altersACheck = (name: string): boolean => !/^(script|target) (?!pre|post)/.test(name);
  return {
    changed: [...was].filter(([name, value]) => is.get(name) !== value).map(([name]) => name),
    added: [...is.keys()].filter((name) => !was.has(name) && altersACheck(name)),
  };
}

/** For each kind of manifest: the packages that it asks for. */
const DEPENDENCIES: [RegExp, (text: string) => string[]][] = [
  [/^package\.json$/, (text) => keysUnder(table(JSON.parse(text)), /^(dev|optional)?dependencies$/i)],
  [/^Cargo\.toml$/, (text) => keysUnder(parseToml(text), /dependencies$/)],
  [/^requirements.*\.txt$/, (text) => text.split('\n').flatMap(pythonName)],
  [/^go\.mod$/, (text) => [...text.matchAll(/^(?:require)?[ \t]+(\S+\.\S+) v\S+$/gm)].map((match) => match[1] ?? '')],
  [
    /^pyproject\.toml$/,
    (text) => {
      const manifest = parseToml(text);
      const project = table(manifest.project);
      const groups = [project['optional-dependencies'], manifest['dependency-groups']].flatMap((one) =>
        Object.values(table(one)),
      );
      const poetry = keysUnder(table(table(manifest.tool).poetry), /dependencies$/).filter((name) => name !== 'python');
      return [...[project.dependencies, ...groups].flat().flatMap(pythonName), ...poetry];
    },
  ],
];

/** The packages that an edit adds to a manifest, which the next install would bring in. */
export function addedDependencies(path: string, before: string, after: string): string[] {
  const read = DEPENDENCIES.find(([name]) => name.test(posix.basename(path)))?.[1];
  if (!read) return [];
  const had = attempt(() => read(before)) ?? [];
  return (attempt(() => read(after)) ?? []).filter((name) => !had.includes(name));
}

function usedScripts(scripts: Record<string, unknown>, commands: string[]): Set<string> {
  const used = new Set<string>();
  const visit = (command: string): void => {
    if (!RUNS_SCRIPTS.test(command)) return;
    const words = wordsOf(command).map((word) => word.replace(/^npm:/, '').replace(/^t$/, 'test'));
    const isCalled = (name: string): boolean =>
      words.some((word) => word === name || (word.endsWith('*') && name.startsWith(word.replace(/\*+$/, ''))));
    for (const [name, body] of Object.entries(scripts)) {
      const isHook = isCalled(name.replace(/^(pre|post)/, ''));
      const isReal = typeof body === 'string' && !body.includes('no test specified');
      if (used.has(name) || !isReal || !(isCalled(name) || isHook)) continue;
      used.add(name);
      visit(body);
    }
  };
  for (const command of commands) visit(command);
  return used;
}

function wordsOf(command: string): string[] {
  return command.split(/[\s"';&|()]+/);
}

function pythonName(requirement: unknown): string[] {
  const name = typeof requirement === 'string' ? /^\s*([a-z\d][\w.-]*)/i.exec(requirement)?.[1] : undefined;
  return name ? [name.toLowerCase()] : [];
}

function keysUnder(manifest: Record<string, unknown>, section: RegExp): string[] {
  return Object.entries(manifest).flatMap(([name, value]) => (section.test(name) ? Object.keys(table(value)) : []));
}

function table(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null ? { ...value } : {};
}
