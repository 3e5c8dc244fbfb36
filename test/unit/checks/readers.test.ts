import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cleanUp, inShort, project, run, write } from './project.ts';

// Each recording holds a command, its exit code, and what the real runner printed.
const FIXTURES = join(import.meta.dirname, 'fixtures');
const TEST_FILES = ['pass', 'fail', 'skip', 'load', 'empty', 'exit', 'sub', 'hook', 'param'].flatMap((name) => [
  `test/${name}.test.js`,
  `tests/test_${name}.py`,
]);

function replay(name: string, edit = (output: string) => output) {
  const [command = '', exitCode, ...lines] = readFileSync(join(FIXTURES, `${name}.txt`), 'utf8').split('\n');
  const top = project(Object.fromEntries([...TEST_FILES, 'fail.js'].map((file) => [file, ''])));
  write(top, {
    recording: edit(lines.join('\n').replaceAll('<checkout>', top)),
    [`node_modules/.bin/${command.split(' ')[0]}`]: `#!/bin/sh\ncat recording; exit ${exitCode}`,
  });
  return run(top, command);
}

interface Expected {
  is: string;
  failing?: string[];
  skipping?: string[];
  unloaded?: string[];
  passing?: string[] | null;
  says?: RegExp;
}

const inside = (scope: string, names: string[]) => names.map((name) => `${scope} › ${name}`);
const FAILING = ['price › discount › takes ten percent', 'refund › adds'];
const SKIPPING = ['price › taxes', 'price › rounds'];
const PASSING = ['cart › adds', 'cart › empty › is free', 'stands # alone'];
const JS_FAILURES = /takes ten percent[^]*990[^]*test\/fail\.test\.js:4:[^]*no refunds/;
const IN_FILE = { failing: inside('test/fail.test.js', FAILING), says: JS_FAILURES };
const JS_LOAD = { unloaded: ['test/load.test.js'], says: /Cannot find module '(\.\.\/)?src\/absent\.js'/ };
const PYTEST_FAIL = {
  is: 'failed 1/2/2',
  failing: ['tests/test_fail.py::Price::test_discount', 'tests/test_fail.py::Refund::test_adds'],
  skipping: ['tests/test_fail.py::Price::test_rounds', 'tests/test_fail.py::Price::test_taxes'],
  passing: ['tests/test_fail.py::Price::test_adds'],
  says: /990 != 900[^]*no refunds/,
};
const UNITTEST_PASS = { is: 'passed 2/0/0', passing: ['test_pass.Cart.test_adds', 'test_pass.Cart.test_free'] };
const GO_FAILING = inside('example.com/shop/fail', ['TestDiscount', 'TestDiscount/ten_percent']);

const NODE = ['node20-tap', 'node22-tap', 'node20-spec', 'node24-spec'].flatMap((prefix): [string, Expected][] => [
  [
    `${prefix}-fail`,
    {
      is: 'failed 4/2/2',
      failing: FAILING,
      skipping: SKIPPING,
      passing: ['price › adds', ...PASSING],
      says: JS_FAILURES,
    },
  ],
  [`${prefix}-load`, { is: 'unloaded 3/0/0', failing: [], passing: PASSING, ...JS_LOAD }],
  [
    `${prefix}-sub`,
    {
      is: prefix.endsWith('tap') ? 'failed 1/2/3' : 'failed 1/3/3',
      failing: ['parent › bad child', 'hooked › waits'],
      skipping: ['known bug', 'not here', 'shelved'],
      says: /boom[^]*hook broke/,
    },
  ],
]);

const RECORDINGS: Record<string, Expected> = {
  ...Object.fromEntries(NODE),
  'node20-absent': { is: 'missing' },
  'node22-absent': { is: 'missing 3/0/0', says: /no file test\/absent\.test\.js/ },
  'node20-filtered': { is: 'no-tests 0/0/3' },
  'node22-filtered': { is: 'no-tests 0/0/0', passing: [] },
  'node24-filtered': { is: 'no-tests 0/0/0', passing: [] },
  'tape-fail': { is: 'failed 1/1/1', failing: ['price › takes ten percent'], says: /expected: 900/ },

  'mocha-pass': { is: 'passed 3/0/0', passing: PASSING },
  'mocha-fail': {
    is: 'failed 1/2/2',
    failing: FAILING,
    skipping: SKIPPING,
    passing: ['price › adds'],
    says: JS_FAILURES,
  },
  'mocha-dot': { is: 'failed 1/2/2', failing: FAILING, passing: null },
  'mocha-hook': { is: 'failed 1/1/0', unloaded: ['db › "before all" hook for "waits"'], passing: ['slow'] },
  'mocha-load': { is: 'unloaded 0/0/0', ...JS_LOAD },
  'mocha-skip': { is: 'no-tests 0/0/1' },
  'mocha-empty': { is: 'no-tests 0/0/0' },
  'mocha-absent': { is: 'missing 3/0/0' },

  'jest-pass': { is: 'passed 3/0/0', passing: inside('test/pass.test.js', PASSING) },
  'jest-fail': { is: 'failed 1/2/2', ...IN_FILE, skipping: inside('test/fail.test.js', SKIPPING) },
  'jest-verbose': { is: 'failed 4/2/2', ...IN_FILE },
  'jest-all': { is: 'failed 4/2/2', ...IN_FILE, ...JS_LOAD, passing: null },
  'jest-skip': { is: 'no-tests 0/0/1' },
  'jest-empty': { is: 'no-tests 0/0/0' },
  'jest-none': { is: 'no-tests 0/0/0' },
  'jest-exit': { is: 'no-tests 0/0/0', says: /before it printed its summary/ },
  'jest-absent': { is: 'missing 0/0/0' },

  'vitest-pass': { is: 'passed 3/0/0', passing: null },
  'vitest-all': { is: 'failed 4/2/2', ...IN_FILE, ...JS_LOAD },
  'vitest-verbose': {
    is: 'failed 4/2/2',
    ...IN_FILE,
    passing: ['test/fail.test.js › price › adds', ...inside('test/pass.test.js', PASSING)],
  },
  'vitest-skip': { is: 'no-tests 0/0/1' },
  'vitest-empty': { is: 'no-tests 0/0/0' },
  'vitest-absent': { is: 'missing 0/0/0' },

  'pytest-pass': { is: 'passed 2/0/0' },
  'pytest-fail': PYTEST_FAIL,
  'pytest-quiet': PYTEST_FAIL,
  'pytest-xdist': PYTEST_FAIL,
  'pytest-param': {
    is: 'failed 3/5/0',
    failing: [
      'tests/test_param.py::test_text[a - b]',
      'tests/test_param.py::test_db',
      'tests/test_sub.py::Hooked::test_waits',
      'tests/test_sub.py::Sub::test_each',
    ],
  },
  'pytest-load': { is: 'unloaded 0/0/0', unloaded: ['tests/test_load.py'], says: /No module named 'absent'/ },
  'pytest-skip': { is: 'no-tests 0/0/1' },
  'pytest-empty': { is: 'no-tests 0/0/0' },
  'pytest-filtered': { is: 'no-tests 0/0/0' },
  'pytest-absent': { is: 'missing 0/0/0' },

  'unittest-pass': UNITTEST_PASS,
  'unittest-discover': UNITTEST_PASS,
  'unittest-fail': {
    is: 'failed 1/2/2',
    failing: ['test_fail.Price.test_discount', 'test_fail.Refund.test_adds'],
    says: /test_fail\.py", line 5[^]*990 != 900/,
  },
  'unittest-sub': { is: 'failed 1/1/0', failing: ['test_sub.Sub.test_each'], unloaded: ['test_sub.Hooked.setUpClass'] },
  'unittest-all': { is: 'failed 4/3/3', passing: null },
  'unittest-load': { is: 'unloaded 0/0/0', unloaded: ['test_load'], says: /No module named 'absent'/ },
  'unittest-skip': { is: 'no-tests 0/0/1' },
  'unittest-empty': { is: 'no-tests 0/0/0' },
  'unittest-absent-path': { is: 'missing 0/0/0' },
  'unittest-absent': { is: 'missing 0/0/0' },

  'go-some': {
    is: 'passed 3/0/0',
    passing: inside('example.com/shop/pass', ['TestAdds', 'TestEmpty', 'TestEmpty/is_free']),
  },
  'go-all': {
    is: 'failed 5/3/3',
    failing: ['example.com/shop/crash › TestRefund', ...GO_FAILING],
    unloaded: ['example.com/shop/load'],
    says: /panic: no refunds[^]*fail_test\.go:4: got 990, want 900[^]*undefined: absent/,
  },
  'go-json': { is: 'failed 2/2/1', failing: GO_FAILING, unloaded: ['example.com/shop/load'] },
  'go-terse': { is: 'failed 0/2/0', failing: GO_FAILING, passing: null, says: /got 990/ },
  'go-skip': { is: 'no-tests 0/0/2' },
  'go-empty': { is: 'no-tests 0/0/0' },
  'go-filtered': { is: 'no-tests 0/0/0' },
  'go-absent': { is: 'missing 0/0/0' },

  'ava-pass': { is: 'passed 1/0/0', passing: ['is free'] },
  'ava-fail': {
    is: 'failed 3/2/2',
    failing: ['takes ten percent', 'takes'],
    skipping: ['taxes', 'known bug'],
    passing: ['adds', 'rounds (to cents)', 'is free'],
    says: /990[^]*no refunds/,
  },
  'ava-load': { is: 'unloaded 1/0/0', unloaded: ['test/load.test.js'], says: /Cannot find module/ },
  'ava-hook': { is: 'unloaded 0/0/0', unloaded: ['before function'], says: /hook broke/ },
  'ava-filtered': { is: 'no-tests 0/0/0' },

  'bun-pass': { is: 'passed 1/0/0', passing: ['test/pass.test.js › is free'] },
  'bun-fail': {
    is: 'failed 22/2/2',
    failing: IN_FILE.failing,
    skipping: inside('test/fail.test.js', SKIPPING),
    says: /takes ten percent[^]*990[^]*no refunds/,
  },
  'bun-load': { is: 'unloaded 1/0/0', ...JS_LOAD },
  'bun-exit': { is: 'no-tests 0/0/0' },
  'bun-filtered': { is: 'no-tests 0/0/0' },

  'cargo-pass': {
    is: 'passed 4/0/0',
    passing: ['cart › adds', ...inside('pass', ['tests::adds', 'tests::refuses', 'pass/src/lib.rs - total'])],
  },
  'cargo-fail': {
    is: 'failed 1/3/1',
    failing: ['fail › tests::discount', 'refund › adds', 'fail › fail/src/lib.rs - total'],
    says: /lib\.rs:5:71[^]*left: 990[^]*no refunds/,
  },
  'cargo-quiet': { is: 'failed 1/3/1', passing: null },
  'cargo-nocapture': { is: 'failed 1/1/1', failing: ['fail › tests::discount'], says: /left: 990/ },
  'cargo-crash': { is: 'failed 0/0/0', says: /SIGABRT/ },
  'cargo-load': { is: 'unloaded 0/0/0', unloaded: ['load'], says: /cannot find function `absent`/ },
  'cargo-skip': { is: 'no-tests 0/0/1' },
  'cargo-empty': { is: 'no-tests 0/0/0' },
  'cargo-absent': { is: 'missing' },
};

describe('reading what real runners printed', () => {
  afterEach(cleanUp);

  for (const name of readdirSync(FIXTURES).flatMap((file) => /^(.*)\.txt$/.exec(file)?.[1] ?? [])) {
    it(name, async () => {
      const { is, says, ...lists } = RECORDINGS[name] ?? assert.fail('Nothing is expected of this recording.');
      const result = await replay(name);
      assert.equal(inShort(result), is);
      const actual = { ...result.tests, passing: result.passing };
      for (const list of ['failing', 'skipping', 'unloaded', 'passing'] as const) {
        if (list in lists) assert.deepEqual(actual[list]?.toSorted(), lists[list]?.toSorted(), list);
      }
      if (says) assert.match(result.excerpt, says);
      if (result.outcome === 'failed')
        assert.doesNotMatch(result.excerpt, /node:internal|node_modules|some noise|loop-checks-/);
    });
  }

  it('reads CRLF and colour the same', async () => {
    const plain = await replay('jest-fail');
    const fancy = await replay('jest-fail', (output) => output.replace(/^.*$/gm, '\u001B[31m$&\u001B[0m\r'));
    assert.deepEqual([fancy.tests, fancy.excerpt], [plain.tests, plain.excerpt]);
  });

  it('keeps apart the packages of a workspace that print side by side', async () => {
    const twice = (output: string) => output.replace(/^.*$/gm, 'packages/a test: $&\n@shop/b:test: $&');
    const result = await replay('node22-tap-fail', twice);
    assert.equal(inShort(result), 'failed 8/4/4');
    assert.deepEqual(result.tests?.failing, [...FAILING, ...FAILING.map((name) => `${name} (2)`)]);
  });

  it('does not count a session that one of its own tests printed', async () => {
    const inner = readFileSync(join(FIXTURES, 'pytest-fail.txt'), 'utf8');
    const result = await replay('pytest-pass', (output) => output.replace(/^collecting.*$/m, () => inner));
    assert.equal(inShort(result), 'passed 2/0/0');
  });

  it('leaves go to its exit code when a Makefile hides the names of its tests', async () => {
    const top = project({ 'test.sh': String.raw`printf 'ok  \tshop\t0.1s\n?   \tshop/cmd\t[no test files]\n'` });
    assert.equal(inShort(await run(top, 'sh test.sh')), 'passed');
  });

  describe('JUnit XML', () => {
    const xml = readFileSync(join(FIXTURES, 'surefire.xml'), 'utf8');
    const reports = 'core/target/surefire-reports';

    it('reads what a module wrote during the run, whatever the exit code', async () => {
      const top = project({ 'pom.xml': '', recording: xml, [`${reports}/TEST-Price.xml`]: xml });
      const result = await run(top, `cp recording ${reports}/TEST-Price.xml`);
      assert.equal(inShort(result), 'failed 1/1/1');
      assert.deepEqual(
        [result.tests?.failing, result.passing],
        [['shop.PriceTest › discount'], ['shop.PriceTest › adds']],
      );
      assert.match(
        result.excerpt,
        /expected: <900> but was: <990>\n\tat shop\.PriceTest\.discount\(PriceTest\.java:2\)$/,
      );
    });

    it('reads a file that the command names', async () => {
      const top = project({ recording: xml, 'runner.sh': 'cp recording "${1#*=}"' });
      assert.equal(inShort(await run(top, 'sh runner.sh --out=anywhere.xml')), 'failed 1/1/1');
    });

    it('ignores what an earlier run wrote, and XML of other kinds', async () => {
      const top = project({ 'pom.xml': '', 'junit.xml': xml, [`${reports}/TEST-Price.xml`]: xml });
      assert.equal(inShort(await run(top, 'echo "<coverage/>" > report.xml')), 'passed');
    });
  });
});
