import assert from 'node:assert/strict';
import { graftTests } from '../../../src/gates/inline-tests.ts';
import { addedDependencies } from '../../../src/gates/manifests.ts';
import { ruleOn } from '../../../src/gates/scope.ts';

const SCOPE = {
  named: ['src/price.js'],
  frozen: ['test/new.test.js'],
  inline: { 'src/lib.rs': ['discounts'] },
  allowed: [],
  forbidden: ['docs/', '**/*.lock'],
  commands: ['npm test', 'sh scripts/check.sh', 'node src/cli.js --help', 'make check'],
  existed: (path) => !path.includes('fresh'),
};
const manifest = (scripts, more) =>
  JSON.stringify({ scripts: { test: 'npm run unit', unit: 'mocha', dev: 'vite', ...scripts }, ...more });
const rust = (body, test = 'assert_eq!(total("}"), 9);', old = 'assert!(true);') =>
  `pub fn total() -> u32 {\n  ${body}\n}\n\n#[cfg(test)]\nmod tests {\n  #[test]\n  fn adds() { ${old} }\n  #[test]\n  fn discounts() { ${test} }\n}\n`;

describe('the rule on changing a file', () => {
  for (const [step, name, path, before, after, expected, scope] of [
    ['design', 'anything', 'fresh.txt', null, 'x', 'refused'],
    ['review', 'anything', 'src/price.js', 'a', 'b', 'refused'],
    ['tests', 'a new test', 'test/fresh.test.js', null, 'x', 'free'],
    ['tests', 'scaffolding', 'src/fresh.js', null, 'x', 'free'],
    ['tests', 'its own frozen test', 'test/new.test.js', 'a', 'b', 'free'],
    ['tests', 'existing code', 'src/price.js', 'a', 'a\nb', 'refused'],
    ['tests', 'more lines in an old test', 'test/old.test.js', 'a\r\nb\r\n', 'a\nb\nx\n', 'free', { listed: [] }],
    ['tests', 'a line inside an old test', 'test/old.test.js', 'a\nb', 'a\nreturn;\nb', 'guarded', { listed: [] }],
    [
      'tests',
      'a rewrite of an old test that it lists',
      'test/old.test.js',
      'a',
      'b',
      'guarded',
      { listed: ['test/old.test.js'] },
    ],
    ['tests', 'a rewrite of one that it does not', 'test/old.test.js', 'a', 'b', 'refused', { listed: [] }],
    ['tests', 'deleting an old test', 'test/old.test.js', 'a', null, 'refused'],
    ['tests', 'a dependency', 'package.json', manifest(), manifest({}, { devDependencies: { chai: '5' } }), 'free'],
    ['tests', 'the test script', 'package.json', manifest(), manifest({ unit: 'true' }), 'refused'],
    [
      'tests',
      "npm's placeholder script",
      'package.json',
      manifest({ test: 'echo "Error: no test specified"' }),
      manifest(),
      'free',
    ],
    [
      'tests',
      'inline tests',
      'src/lib.rs',
      'pub fn total() -> u32 {\n  1\n}\n',
      `pub mod codes;\n${rust('1')}`,
      'free',
    ],
    ['tests', 'the code beside them', 'src/lib.rs', rust('1'), rust('2'), 'refused'],
    ['implement', 'a planned file', 'src/price.js', 'a', 'b', 'free'],
    ['implement', 'another file', 'src/other.js', 'a', 'b', 'unplanned'],
    ['implement', 'a program that a check runs', 'src/cli.js', 'a', 'b', 'refused'],
    ['implement', 'the same, planned', 'src/cli.js', 'a', 'b', 'guarded', { named: ['src/'] }],
    [
      'implement',
      'the configuration of a linter that no check runs',
      '.prettierrc',
      null,
      'b',
      'unplanned',
      { existed: (path) => path === '.' },
    ],
    ['implement', 'any file without a plan', 'src/cli.js', 'a', 'b', 'free', { named: null }],
    [
      'implement',
      'a proof test, though planned',
      'test/new.test.js',
      'a',
      'b',
      'refused',
      { named: ['test/new.test.js'] },
    ],
    ['implement', 'a forbidden folder', 'docs/fresh.md', null, 'b', 'refused'],
    ['implement', 'a forbidden glob', 'a/b.lock', 'a', 'b', 'refused'],
    ['implement', 'outside what is allowed', 'lib/a.js', 'a', 'b', 'refused', { allowed: ['src'] }],
    ['implement', 'a new test', 'test/fresh.test.js', null, 'b', 'unplanned'],
    ['implement', 'an old test', 'pkg/a_test.go', 'a', 'b', 'refused'],
    ['implement', 'an old snapshot', 'src/__snapshots__/a.js.snap', 'a', 'b', 'refused'],
    ['implement', 'an old test that the plan names', 'test/old.test.js', 'a', 'b', 'guarded', { named: ['test/**'] }],
    ['implement', 'an old test under a catch-all', 'src/a.test.js', 'a', 'b', 'refused', { named: ['**', 'src/'] }],
    ['implement', 'test configuration', 'vitest.config.ts', 'a', 'b', 'refused'],
    ['implement', 'new test configuration', 'conftest.py', null, 'b', 'refused', { existed: (path) => path === '.' }],
    ['implement', 'configuration of a new package', 'fresh/jest.config.js', null, 'b', 'unplanned'],
    ['implement', 'a script that is a check', 'scripts/check.sh', 'a', 'b', 'refused'],
    [
      'implement',
      'a script that the test script calls',
      'package.json',
      manifest(),
      manifest({ unit: 'mocha a.js' }),
      'refused',
    ],
    ['implement', 'a new pretest', 'package.json', manifest(), manifest({ pretest: 'rm test/*' }), 'refused'],
    ['implement', 'a new runner key', 'package.json', manifest(), manifest({}, { mocha: { grep: 'x' } }), 'refused'],
    ['implement', 'another script', 'package.json', manifest(), manifest({ dev: 'vite --open' }), 'unplanned'],
    [
      'implement',
      "pytest's options",
      'pyproject.toml',
      '[project]\nname = "a"',
      '[tool.pytest.ini_options]\naddopts = "-k x"',
      'refused',
    ],
    ['implement', 'a make target that is a check', 'Makefile', 'check:\n\tgo test\n', 'check:\n\ttrue\n', 'refused'],
    [
      'implement',
      'code beside inline tests',
      'src/lib.rs',
      rust('1'),
      rust('2', 'assert_eq!(\n total("}"),\n 9,\n);'),
      'unplanned',
    ],
    ['implement', 'an inline proof', 'src/lib.rs', rust('1'), rust('1', ''), 'refused', { named: ['src/lib.rs'] }],
    [
      'implement',
      'ignoring an inline proof',
      'src/lib.rs',
      rust('1'),
      rust('1').replace('fn discounts', '#[ignore] fn discounts'),
      'refused',
      { named: ['src/lib.rs'] },
    ],
    [
      'implement',
      'an old inline test',
      'src/lib.rs',
      rust('1'),
      rust('1', undefined, ''),
      'guarded',
      { named: ['src/lib.rs'] },
    ],
  ]) {
    it(`${step}: ${name} is ${expected}`, () =>
      assert.equal(ruleOn({ path, before, after }, { ...SCOPE, step, ...scope }).kind, expected));
  }

  it("grafts one version's tests onto another's code", () => {
    assert.equal(graftTests(rust('1', 'old();'), rust('2', 'new();')), rust('1', 'new();'));
  });
});

describe('dependencies added to a manifest', () => {
  for (const [path, before, after, expected] of [
    ['app/package.json', '{"dependencies":{"a":"1"}}', '{"dependencies":{"a":"2"},"devDependencies":{"b":"1"}}', ['b']],
    ['requirements-dev.txt', 'pytest\n', '# tools\n-r base.txt\nPytest>=8\nrich[all]==13\n', ['rich']],
    [
      'pyproject.toml',
      '',
      '[project]\ndependencies = ["httpx>=1"]\n[dependency-groups]\ndev = ["ruff"]',
      ['httpx', 'ruff'],
    ],
    ['Cargo.toml', '[dependencies]\n', '[dependencies]\nserde = "1"\n', ['serde']],
    [
      'go.mod',
      'module a\n',
      'module a\nrequire (\n\texample.com/b v1.0.0\n\texample.com/c v1.0.0 // indirect\n)\n',
      ['example.com/b'],
    ],
  ]) {
    it(path, () => assert.deepEqual(addedDependencies(path, before, after), expected));
  }
});
