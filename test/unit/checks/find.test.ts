import assert from 'node:assert/strict';
import { join } from 'node:path';
import { findChecks, kindOf } from '../../../src/checks/find.ts';
import { findSetup } from '../../../src/checks/setup.ts';
import { LoopError } from '../../../src/core/errors.ts';
import { cleanUp, type Files, install, project } from './project.ts';

interface Case {
  files: Files;
  from?: string;
  installed?: string[];
  setup?: string[];
  checks: string[];
}

const scripts = (table: Record<string, string>, rest = {}) => ({ 'package.json': { scripts: table, ...rest } });
const APP = { scripts: { test: 'vitest' }, devDependencies: { vitest: '3' } };
const PLACEHOLDER = 'echo "Error: no test specified" && exit 1';
const PYTEST = { 'tests/test_shop.py': 'def test_total(): pass' };
const UNITTEST = { 'tests/test_shop.py': 'import unittest\nclass Shop(unittest.TestCase):\n  def test_a(self): pass' };
const venv = (packages: string) => ['python3 -m venv .venv', `.venv/bin/python -m pip install ${packages}`];
const GROUPS = `[build-system]\nrequires = ["hatchling"]\n[project]\ndependencies = ["attrs"]
  [project.optional-dependencies]\ntest = ["pytest"]\ndocs = ["sphinx"]
  [dependency-groups]\ntests = ["freezegun>=1", {include-group = "lint"}]\nlint = ["ruff"]\ndocs = ["furo"]`;
const POETRY = `[tool.poetry]\npackage-mode = false\n[tool.poetry.dependencies]\npython = "^3.11"\nflask = "^3"
  [tool.poetry.group.test.dependencies]\npytest = "^8"`;

const CASES: Record<string, Case> = {
  'an empty folder': { files: {}, checks: [] },
  'a plain project': { files: scripts({ test: 'node --test' }), checks: ['npm test'] },
  'a manifest with a BOM': { files: { 'package.json': '\uFEFF{"scripts":{"test":"mocha"}}' }, checks: ['npm test'] },
  'a broken manifest': { files: { 'package.json': '[nonsense' }, checks: [] },
  "npm's placeholder": { files: scripts({ test: PLACEHOLDER }), checks: [] },
  'every kind, in order': {
    files: scripts({
      test: 'jest',
      lint: 'eslint .',
      'format:check': 'prettier -c .',
      typecheck: 'tsc',
      build: 'vite build',
    }),
    checks: ['npm run build', 'npm run typecheck', 'npm run lint', 'npm run format:check', 'npm test'],
  },
  'scripts that watch or rewrite': {
    files: scripts({ test: 'jest --watchAll', 'test:ci': 'jest -w 2', lint: 'eslint --fix .', build: 'tsc -w' }),
    checks: ['npm run test:ci'],
  },
  'a test script that runs the others': {
    files: scripts({ pretest: 'tsc', test: 'run-s lint unit', unit: 'mocha', lint: 'eslint .', build: 'tsc' }),
    checks: ['npm test'],
  },
  'two names for one script': {
    files: scripts({
      build: 'tsc',
      typecheck: 'tsc',
      lint: 'eslint . && npm run format:check',
      'format:check': 'prettier -c .',
    }),
    checks: ['npm run typecheck', 'npm run lint'],
  },
  'no lockfile': { files: { 'package.json': APP }, setup: ['npm install --no-package-lock'], checks: ['npm test'] },
  npm: { files: { 'package.json': APP, 'package-lock.json': '' }, setup: ['npm ci'], checks: ['npm test'] },
  pnpm: {
    files: { 'package.json': APP, 'pnpm-lock.yaml': '' },
    installed: ['pnpm'],
    setup: ['pnpm install --frozen-lockfile'],
    checks: ['pnpm test'],
  },
  'pnpm that is not installed': {
    files: { 'package.json': APP, 'pnpm-lock.yaml': "lockfileVersion: '6.0'" },
    setup: ['npx --yes pnpm@8 install --frozen-lockfile'],
    checks: ['npx --yes pnpm@8 test'],
  },
  'a declared manager beside a stale lockfile': {
    files: {
      'package.json': { ...APP, packageManager: 'yarn@1.22.22+sha512.ab' },
      'yarn.lock': '',
      'pnpm-lock.yaml': '',
    },
    setup: ['npx --yes yarn@1.22.22 install --frozen-lockfile'],
    checks: ['npx --yes yarn@1.22.22 test'],
  },
  'yarn berry in the repository': {
    files: { 'package.json': APP, 'yarn.lock': '__metadata:\n  version: 8', '.yarnrc.yml': 'yarnPath: .yarn/y.cjs' },
    installed: ['yarn'],
    setup: ['yarn install --immutable'],
    checks: ['yarn test'],
  },
  'yarn berry without corepack': {
    files: { 'package.json': { ...APP, packageManager: 'yarn@4.9.2' }, 'yarn.lock': '' },
    installed: ['yarn'],
    setup: ['npx --yes -p @yarnpkg/cli-dist@4.9.2 yarn install --immutable'],
    checks: ['npx --yes -p @yarnpkg/cli-dist@4.9.2 yarn test'],
  },
  bun: {
    files: { 'package.json': APP, 'bun.lock': '' },
    installed: ['bun'],
    setup: ['bun install --frozen-lockfile'],
    checks: ['bun run test'],
  },
  'an npm workspace, built in dependency order': {
    files: {
      'package.json': { workspaces: ['packages/*'] },
      'package-lock.json': '',
      'packages/app/package.json': { scripts: { build: 'tsc', test: 'jest' }, dependencies: { lib: '*' } },
      'packages/lib/package.json': { name: 'lib', scripts: { build: 'tsc' } },
    },
    setup: ['npm ci'],
    checks: [
      'cd packages/lib && npm run build',
      'cd packages/app && npm run build',
      'npm run test --workspaces --if-present',
    ],
  },
  'a workspace in which one package has the placeholder': {
    files: {
      'package.json': { workspaces: ['*'] },
      'a/package.json': APP,
      'b/package.json': { scripts: { test: PLACEHOLDER } },
    },
    setup: ['npm install --no-package-lock'],
    checks: ['cd a && npm test'],
  },
  'a pnpm workspace': {
    files: {
      'package.json': {},
      'pnpm-workspace.yaml': 'packages:\r\n  - "apps/**" # all\r\ncatalog: {}',
      'apps/web/package.json': APP,
    },
    installed: ['pnpm'],
    setup: ['pnpm install --no-lockfile'],
    checks: ['pnpm --recursive --no-bail run test'],
  },
  'one package of a workspace': {
    files: {
      'package.json': { workspaces: { packages: ['./apps/*'] } },
      'yarn.lock': '',
      'apps/web/package.json': APP,
    },
    from: 'apps/web',
    installed: ['yarn'],
    setup: ['cd ../.. && yarn install --frozen-lockfile'],
    checks: ['yarn test'],
  },
  'a folder inside a project': {
    files: { ...scripts({ test: 'node --test' }), 'src/index.js': '' },
    from: 'src',
    checks: ['cd .. && npm test'],
  },
  'projects side by side': {
    files: {
      'web app/package.json': APP,
      'web app/package-lock.json': '',
      'api/requirements.txt': 'flask',
      'api/test_api.py': 'def test_a(): pass',
      'examples/package.json': APP,
    },
    setup: [...venv('-r requirements.txt pytest').map((command) => `cd api && ${command}`), "cd 'web app' && npm ci"],
    checks: ['cd api && .venv/bin/python -m pytest', "cd 'web app' && npm test"],
  },

  'Python with nothing to install': { files: PYTEST, installed: ['pytest'], checks: ['pytest'] },
  'Python that needs only pytest': {
    files: { ...PYTEST, 'requirements.txt': '# tools\npytest>=7\n' },
    installed: ['pytest'],
    checks: ['pytest'],
  },
  'Python without pytest': { files: PYTEST, setup: venv('pytest'), checks: ['python3 -m pytest'] },
  unittest: { files: UNITTEST, checks: ['python3 -m unittest discover -v -s tests'] },
  'unittest in a package': { files: { ...UNITTEST, 'tests/__init__.py': '' }, checks: ['python3 -m unittest -v'] },
  Django: {
    files: {
      'manage.py': '',
      'shop/tests.py': '',
      'requirements/base.txt': 'django',
      'requirements/prod.txt': 'gunicorn',
    },
    setup: venv('-r requirements/base.txt'),
    checks: ['python3 manage.py test --noinput -v 2'],
  },
  'extras and groups, without the tool that locked them': {
    files: { ...PYTEST, 'pyproject.toml': GROUPS, 'uv.lock': '' },
    setup: venv("-e '.[test]' 'freezegun>=1' ruff"),
    checks: ['python3 -m pytest'],
  },
  uv: {
    files: { ...PYTEST, 'pyproject.toml': GROUPS, 'uv.lock': '[[package]]\nname = "pytest"' },
    installed: ['uv'],
    setup: ['uv sync --frozen --extra test --group tests'],
    checks: ['uv run --frozen python -m pytest'],
  },
  poetry: {
    files: { ...PYTEST, 'pyproject.toml': POETRY, 'poetry.lock': '' },
    installed: ['poetry'],
    setup: ['poetry install --with test'],
    checks: ['poetry run python -m pytest'],
  },
  'poetry that is not installed': {
    files: { ...PYTEST, 'pyproject.toml': POETRY, 'poetry.lock': '' },
    setup: venv('flask pytest'),
    checks: ['python3 -m pytest'],
  },
  'setup.py': {
    files: {
      ...PYTEST,
      'setup.py': "setup(install_requires=['six'], extras_require={'testing': ['mock'], 'docs': []})",
    },
    setup: venv("-e '.[testing]' pytest"),
    checks: ['python3 -m pytest'],
  },

  'cargo beside a Makefile': {
    files: { 'Cargo.toml': '', Makefile: 'test:\n\tcargo test' },
    checks: ['cargo test --workspace --no-fail-fast'],
  },
  go: { files: { 'go.mod': '' }, checks: ['go test ./...'] },
  'go.work': {
    files: { 'go.work': 'go 1.22\nuse (\n\t./api // server\n\t../outside\n)\nuse ./cli\n' },
    checks: ['go test ./api/... ./cli/...'],
  },
  make: {
    files: {
      Makefile: '.PHONY: test\ntest := x\nall: app\nlint:\n\ttidy --fix\ntypecheck:\n\tx\ncheck: all ## Tests\n\t./app',
    },
    checks: ['make typecheck', 'make check'],
  },
  'a maven module': {
    files: { 'pom.xml': '<modules></modules>', mvnw: '#!/bin/sh', 'core/pom.xml': '' },
    from: 'core',
    checks: ['cd .. && ./mvnw -B --fail-at-end -pl core -am test'],
  },
  'a gradle wrapper that is not executable': {
    files: { 'build.gradle.kts': '', gradlew: '' },
    checks: ['bash ./gradlew --no-daemon --continue cleanTest test'],
  },
  dotnet: { files: { 'Shop.sln': 'Shop.Tests.csproj' }, checks: ['dotnet test Shop.sln'] },
  'dotnet without tests': { files: { 'Shop.csproj': '<Project/>' }, checks: ['dotnet build Shop.csproj'] },
};

describe('finding setup and checks', () => {
  afterEach(cleanUp);

  for (const [name, { files, from = '.', installed = [], setup = [], checks }] of Object.entries(CASES)) {
    it(name, () => {
      install(installed);
      const top = project(files);
      const found = findChecks(join(top, from), top);
      assert.deepEqual(
        found.map(({ command }) => command),
        checks,
      );
      assert.deepEqual(findSetup(join(top, from), top, []), { source: 'lockfile', commands: setup });
      for (const check of found) assert.deepEqual([check.origin, check.kind], ['found', kindOf(check.command)]);
    });
  }
});

describe('setup that the user gave', () => {
  afterEach(cleanUp);
  const FILE = '.cursor/worktrees.json';
  const setupOf = (files: Files, from = '.') => {
    const top = project({ 'package.json': APP, 'web/index.js': '', ...files });
    return findSetup(join(top, from), top, ['make deps']);
  };

  it('takes the setting over the lockfile, and over a file with nothing for this platform', () => {
    assert.deepEqual(setupOf({}), { source: 'setting', commands: ['make deps'] });
    assert.equal(setupOf({ [FILE]: { 'setup-worktree-windows': ['dir'] } }).source, 'setting');
  });

  it("takes this platform's key from a file as people save it", () => {
    const text = '\uFEFF{\r\n// Ours\r\n"setup-worktree": ["a"], "setup-worktree-unix": [" b\u00a0", "c",],}';
    assert.deepEqual(setupOf({ [FILE]: text }), { source: 'worktrees.json', commands: ['b', 'c'] });
  });

  it('runs a script from the folder that the file belongs to', () => {
    const files = { [FILE]: { 'setup-worktree': 'set up.sh' }, '.cursor/set up.sh': 'true' };
    assert.deepEqual(setupOf(files, 'web').commands, ["cd .. && bash '.cursor/set up.sh'"]);
    assert.deepEqual(setupOf({ ...files, [`web/${FILE}`]: { 'setup-worktree': [] } }, 'web').commands, []);
  });

  for (const [text, problem] of [
    ['{\n"setup-worktree": ["a" "b"]}', /not valid JSON.* line 2/],
    ['{"setup-worktree-unix": 3}', /"setup-worktree-unix" is a list/],
    ['["npm ci"]', /must be an object/],
    ['{"setup-worktree": "npm ci"}', /script "npm ci", which is not there/],
  ] as const) {
    it(`refuses ${text.replace('\n', ' ')}`, () => {
      assert.throws(
        () => setupOf({ [FILE]: text }),
        (error) => error instanceof LoopError && error.message.startsWith(FILE) && problem.test(error.message),
      );
    });
  }
});

describe('kindOf', () => {
  const COMMANDS = {
    test: [
      'node --test test/lint.test.js',
      'npm run lint && npm run test:unit',
      'CI=1 npx -y c8 mocha',
      'uv run --with pytest pytest tests/test_format.py -k build',
      'python3 tests/test_build.py',
      'go test ./lint/...',
      'npm test -- --grep types',
      './scripts/run_tests.sh',
    ],
    types: ['npx tsc --noEmit', 'pnpm test:types', 'python -m mypy tests', 'cargo check'],
    lint: ['eslint test', 'npm run test:lint', 'cargo clippy --tests', 'go vet ./...', 'ruff check tests'],
    build: ['tsc', 'npm run build:test', 'cargo build', 'make'],
    other: ['test -f dist/index.js', 'grep -q test README.md', 'node env.js', 'node -e "build()"', ''],
  };
  for (const [kind, commands] of Object.entries(COMMANDS)) {
    for (const command of commands) it(`${command} is ${kind}`, () => assert.equal(kindOf(command), kind));
  }
});
