import { join } from 'node:path';
import { unique } from '../../core/text.ts';
import { readIfPresent } from '../../system/files.ts';
import { filesIn, holds } from '../folders.ts';
import { developmentRequirements, FOR_TESTS, nameOf, type Pyproject, requirementsOf, testGroups } from './pyproject.ts';
import { installedProgram } from './toolchain.ts';

/** The arguments of `pip install` that make the project's tests runnable. None if they can run as things are. */
export function pipArguments(folder: string, pyproject: Pyproject, needsPytest: boolean): string[] {
  const read = (file: string): string => readIfPresent(join(folder, file)) ?? '';
  const { project, tool, 'build-system': buildSystem } = pyproject;
  const legacy = `${read('setup.py')}\n${read('setup.cfg')}`;
  const files = requirementFiles(folder);
  const inFiles = files.flatMap((file) => read(file).match(/^[ \t]*[^\s#].*/gm) ?? []);
  const inGroups = developmentRequirements(pyproject);
  const inProject = [
    ...(project?.dependencies ?? []),
    ...requirementsOf(project?.['optional-dependencies']),
    ...Object.keys(tool.poetry?.dependencies ?? {}).filter((name) => name !== 'python'),
  ];
  const listed = [...inProject, ...inGroups, ...inFiles].map(nameOf);
  const isCompiled = /maturin|scikit-build|meson|cython|setuptools.rust/i.test(buildSystem?.requires.join() ?? '');
  const needsInstall =
    isCompiled ||
    /(install_requires|extras_require|ext_modules)(?!\s*=\s*(\[\s*\]|\{\s*\}))/.test(legacy) ||
    listed.some((name) => name !== 'pytest') ||
    (needsPytest && !installedProgram('pytest'));
  if (!needsInstall) return [];

  const isPackage = holds(folder, 'setup.py') || buildSystem !== undefined || (project && holds(folder, 'src'));
  const extras = unique([...testGroups(project?.['optional-dependencies']), ...legacyExtras(legacy)]);
  const itself = ['-e', extras.length > 0 ? `.[${extras.join(',')}]` : '.'];
  return [
    ...(isPackage && tool.poetry?.['package-mode'] !== false ? itself : unique(inProject)),
    ...unique(inGroups),
    ...files.flatMap((file) => ['-r', file]),
    ...(needsPytest && !listed.includes('pytest') ? ['pytest'] : []),
  ];
}

export function requirementFiles(folder: string): string[] {
  const inFolder = (name: string, pattern: RegExp): string[] =>
    filesIn(join(folder, name), pattern).map((file) => `${name}/${file}`);
  return [
    ...filesIn(folder, /^((dev|tests?|testing)[-_.])?requirements([-_.](dev|tests?|testing))?\.txt$/),
    ...inFolder('requirements', /^(base|common|main|dev|development|local|tests?|testing)\.txt$/),
    ...['tests', 'test'].flatMap((name) => inFolder(name, /^requirements\.txt$/)),
  ];
}

/** Words that may name an extra in setup.py or setup.cfg. pip only warns of one that does not. */
function legacyExtras(text: string): string[] {
  const keys = [...text.matchAll(/^(\w+)\s*=|['"](\w+)['"]\s*:/gm)].map((match) => match[1] ?? match[2] ?? '');
  return text.includes('extras_require') ? keys.filter((key) => FOR_TESTS.test(key)) : [];
}
