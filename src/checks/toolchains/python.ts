import { join } from 'node:path';
import { readIfPresent } from '../../system/files.ts';
import { isWithin } from '../../system/paths.ts';
import { quote } from '../../system/shell.ts';
import { filesIn, foldersBelow, foldersUpTo, holds } from '../folders.ts';
import { pipArguments, requirementFiles } from './pip.ts';
import { FOR_TESTS, type Pyproject, readPyproject, testGroups } from './pyproject.ts';
import { installedProgram, type Place, type Project, type Step } from './toolchain.ts';

const PYTHON = process.platform === 'win32' ? 'python' : 'python3';
export const VENV_BIN = process.platform === 'win32' ? 'Scripts' : 'bin';
const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'Pipfile', 'pytest.ini', 'tox.ini', 'manage.py'];
const TEST_FILE = /^(test_.*|.*_test|tests?|conftest)\.py$/;
const SAMPLED_TEST_FILES = 20;

interface Environment {
  setup: Step[];
  /** The command that starts its Python, and that which starts its pytest. */
  python: string;
  pytest: string;
}

export function python(place: Place): Project | undefined {
  const { folder } = place;
  const hasManifest = holds(folder, ...MANIFESTS) || requirementFiles(folder).length > 0;
  const near = ['.', 'tests', 'test'].some((name) => filesIn(join(folder, name), TEST_FILE).length > 0);
  if (!hasManifest && !near) return undefined;

  const testFiles = [folder, ...foldersBelow(folder, 4)].flatMap((below) =>
    filesIn(below, TEST_FILE).map((file) => join(below, file)),
  );
  const needsPytest = usesPytest(folder, testFiles);
  const environment = managedEnvironment(place, needsPytest) ?? plainEnvironment(place, needsPytest);
  const command = needsPytest ? environment.pytest : `${environment.python} ${unittestArguments(folder)}`;
  return { setup: environment.setup, checks: testFiles.length > 0 ? [{ kind: 'test', folder, command }] : [] };
}

/** Tests are pytest's unless each is a `TestCase` and the project never mentions pytest. */
function usesPytest(folder: string, testFiles: string[]): boolean {
  const read = (path: string): string => readIfPresent(path) ?? '';
  const configuration = [...MANIFESTS, ...requirementFiles(folder)].map((file) => read(join(folder, file)));
  const tests = testFiles.slice(0, SAMPLED_TEST_FILES).map(read);
  return (
    [...configuration, ...tests].some((text) => text.includes('pytest')) ||
    tests.some((text) => /^((async )?def test|class Test\w*:)/m.test(text)) ||
    // unittest finds only the tests that sit in packages or in the one folder where it starts.
    testFiles.some((file) => file.endsWith('_test.py') || file.endsWith('conftest.py'))
  );
}

function unittestArguments(folder: string): string {
  if (holds(folder, 'manage.py')) return 'manage.py test --noinput -v 2';
  const start = ['tests', 'test'].find((name) => holds(folder, name) && !holds(folder, `${name}/__init__.py`));
  return start ? `-m unittest discover -v -s ${start}` : '-m unittest -v';
}

/** The environment of the tool that wrote the lockfile, if that tool is installed. */
function managedEnvironment({ folder, top }: Place, needsPytest: boolean): Environment | undefined {
  const pyproject = readPyproject(folder);
  const managed = (install: string, run: string): Environment => ({
    setup: [{ folder, command: install }],
    python: `${run} python`,
    pytest: `${run} python -m pytest`,
  });
  const options = (flag: string, names: string[]): string => names.map((name) => ` ${flag} ${quote(name)}`).join('');
  const extras = testGroups(pyproject.project?.['optional-dependencies']);

  const uvRoot = foldersUpTo(folder, top).find(
    (above) => holds(above, 'uv.lock') && (above === folder || readPyproject(above).tool.uv?.workspace),
  );
  if (uvRoot && installedProgram('uv')) {
    const groups = testGroups(pyproject['dependency-groups']).filter((name) => name !== 'dev');
    const whole = readPyproject(uvRoot).tool.uv?.workspace ? ' --all-packages' : '';
    const lacksPytest = needsPytest && !/^name = "pytest"/m.test(readIfPresent(join(uvRoot, 'uv.lock')) ?? '');
    const sync = `uv sync --frozen${whole}${options('--extra', extras)}${options('--group', groups)}`;
    return managed(sync, `uv run --frozen${lacksPytest ? ' --with pytest' : ''}`);
  }
  if (holds(folder, 'poetry.lock') && installedProgram('poetry')) {
    return managed(
      `poetry install${options('--extras', extras)}${options('--with', poetryGroups(pyproject))}`,
      'poetry run',
    );
  }
  if (holds(folder, 'pdm.lock') && installedProgram('pdm')) return managed('pdm install --frozen-lockfile', 'pdm run');
  if (holds(folder, 'Pipfile.lock') && installedProgram('pipenv')) return managed('pipenv sync --dev', 'pipenv run');
  return undefined;
}

function poetryGroups({ tool }: Pyproject): string[] {
  return Object.keys(tool.poetry?.group ?? {}).filter((name) => name !== 'dev' && FOR_TESTS.test(name));
}

function plainEnvironment({ folder, cwd }: Place, needsPytest: boolean): Environment {
  const packages = pipArguments(folder, readPyproject(folder), needsPytest);
  if (packages.length === 0) return { setup: [], python: PYTHON, pytest: 'pytest' };
  const own = `.venv/${VENV_BIN}/python`;
  const commands = [`${PYTHON} -m venv .venv`, `${own} -m pip install ${packages.map(quote).join(' ')}`];
  // PATH leads to the environment of `cwd` and the folders above it, whichever setup made it.
  const started = isWithin(folder, cwd) ? PYTHON : own;
  return { setup: commands.map((command) => ({ folder, command })), python: started, pytest: `${started} -m pytest` };
}

/**
 * Where a Python project that needs no installing is imported from. Without these on its path, Python would not find
 * it, or would find the user's copy through an editable install.
 */
export function importRoots(place: Place): string[] {
  const { folder } = place;
  if (python(place)?.setup.length !== 0) return [];
  return holds(folder, 'src') && !holds(folder, 'src/__init__.py') ? [join(folder, 'src'), folder] : [folder];
}
