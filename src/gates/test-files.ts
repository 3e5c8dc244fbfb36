const TEST_FOLDER =
  /(^|\/)(tests?|specs?|e2e|testdata|test[-_](data|utils|helpers)|fixtures|snapshots|__(tests|mocks|snapshots|fixtures)__|[\w.]+\.(unit|integration)?tests?)\//i;
const TEST_NAME =
  /(^|\/)(tests?\.\w+|test[_-][^/]+\.\w+|[^/]+[._-](test|spec|tst|cy)\.\w+|[^/]+\.(snap|test-d\.ts)|[^/]+(Tests?|IT|Spec)\.(java|kt|scala|groovy|cs|fs|swift|php))$/;
/** A `spec` folder often holds a specification, and a `test.yml` a workflow. */
const NOT_A_TEST = /(^|\/)(specs?\/.*\.md$|\.github\/|readme\.md$)/i;

const CONFIGURATION = new RegExp(
  `(^|/)(${[
    '(jest|vitest|playwright|cypress|ava|eslint|prettier|oxlint)[.-](config|workspace|setup)\\.[\\w.]+',
    '\\.(mocharc|taprc|nycrc|c8rc|eslintrc|oxlintrc|prettierrc|golangci|coveragerc|rspec|flake8)(\\.\\w+)?',
    '\\.(eslint|prettier)ignore',
    '(karma\\.conf|setupTests)\\.\\w+',
    'conftest\\.py|sitecustomize\\.py|noxfile\\.py|\\.?(pytest|tox|mypy)\\.(ini|toml)|\\.?ruff\\.toml',
    'nextest\\.toml|\\.cargo/config(\\.toml)?|phpunit\\.xml(\\.dist)?|[\\w.]+\\.runsettings',
    '\\.npmrc|bunfig\\.toml|biome\\.jsonc?',
  ].join('|')})$`,
);
const CHECK_SCRIPT = /(^|[/_.-])(check|verify|validate|test|lint|smoke|ci|acceptance|assert)s?([/_.-]|$)/i;
const RUNS_A_SCRIPT = /(?:^|[;&|(]\s*)(?:(?:sh|bash|zsh|node|python3?|ruby|perl|pwsh|tsx)\s+(?:-\S+\s+)*)?([\w./-]+)/g;

/** Tests, their helpers, fixtures and snapshots. */
export function isTestFile(path: string): boolean {
  return (TEST_FOLDER.test(path) || TEST_NAME.test(path)) && !NOT_A_TEST.test(path);
}

/** A file that decides what the checks run, or that is itself a check. */
export function isTestConfiguration(path: string, commands: string[]): boolean {
  return CONFIGURATION.test(path) || (CHECK_SCRIPT.test(path) && !isTestFile(path) && isRunBy(path, commands));
}

/** Whether a new configuration file could change what the checks do. A linter's cannot, unless a check runs that linter. */
export function canSwayChecks(path: string, commands: string[]): boolean {
  const linter = /eslint|prettier|oxlint|golangci|flake8|ruff|mypy|biome/.exec(path)?.[0];
  return commands.some((command) => linter === undefined || command.includes(linter));
}

/** Whether one of the commands runs the file as a program. */
export function isRunBy(path: string, commands: string[]): boolean {
  const scripts = commands.flatMap((command) => [...command.matchAll(RUNS_A_SCRIPT)].map((match) => match[1] ?? ''));
  return scripts.some((script) => /[./]/.test(script) && `/${path}`.endsWith(`/${script.replace(/^\.\//, '')}`));
}
