import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { projectEnvironment } from '../../../src/checks/environment.ts';
import { quote } from '../../../src/system/shell.ts';
import { cleanUp, type Files, inShort, install, project, run, setEnvironment, write } from './project.ts';

const program = (...words: string[]) => `#!/bin/sh\nexec ${words.map(quote).join(' ')} "$@"`;
const nodeTest = (body: string) => `const { test, describe } = require('node:test');\n${body}`;
const MOCHA_FAILURE = String.raw`\n  0 passing (1ms)\n  1 failing\n\n  1) inner:\n     Error: no\n      at x.js:1:1\n`;

const FILES: Files = {
  'node_modules/.bin/node': program(process.execPath),
  'node_modules/.bin/mocha': program(process.execPath, fileURLToPath(import.meta.resolve('mocha/bin/mocha.js'))),
  'node_modules/.bin/tsc': `#!/bin/sh\necho "test/a.test.ts(1,1): error TS2304: Cannot find name 'total'."; exit 2`,
  'package.json': {
    scripts: {
      test: 'mocha exits.spec.js',
      compiled: 'tsc && node --test dist/a.test.js',
      gone: 'no-such-runner',
      piped: 'mocha fail.spec.js | cat && node --test pass.test.js',
    },
  },
  'pass.test.js': nodeTest("test('adds', () => {});"),
  'fail.test.js': nodeTest("test('adds', () => { throw new Error('no'); });"),
  'exits.test.js': nodeTest("process.exit(0); test('never', () => {});"),
  'suite.test.js': nodeTest("describe('cart', () => { absent(); });"),
  'named.test.js': nodeTest("test('src/price.js', () => {}); test('reads a.test.js', () => {});"),
  'quotes.test.js': nodeTest(`test('prints', () => { console.log('${MOCHA_FAILURE}not ok 1 - inner\\n1..1'); });`),
  'src/price.js': '',
  'pass.spec.js': "it('adds', () => {});",
  'fail.spec.js': "it('adds', () => { throw new Error('no'); });",
  'exits.spec.js': "it('adds', () => {}); it('exits', () => process.exit(0));",
  'quotes.spec.js': `it('prints', () => { console.log('${MOCHA_FAILURE}'); });`,
  'imports.js': "require('./absent.js');",
  'parses.js': "JSON.parse('{');",
  'calls.sh': 'no-such-program',
};

const OUTCOMES = {
  'node --test pass.test.js': 'passed 1/0/0',
  'node --test "spec/*.test.js"': 'no-tests 0/0/0',
  'node --test exits.test.js': 'no-tests 0/0/0',
  'node --test suite.test.js': 'unloaded 0/0/0',
  'node --test --test-reporter=spec suite.test.js': 'unloaded 0/0/0',
  'node --test named.test.js': 'passed 2/0/0',
  'node --test absent.test.js': 'missing',
  'node --test fail.test.js || true': 'failed 0/1/0',
  'node --test pass.test.js && false': 'failed 1/0/0',
  'node --test pass.test.js && mocha pass.spec.js': 'passed 2/0/0',
  'node --test pass.test.js && mocha exits.spec.js': 'no-tests 1/0/0',
  'mocha fail.spec.js; node --test pass.test.js': 'failed 1/1/0',
  'node --test quotes.test.js': 'passed 1/0/0',
  'node --test --test-reporter=spec quotes.test.js': 'passed 1/0/0',
  'mocha quotes.spec.js': 'passed 1/0/0',
  'mocha pass.spec.js > /dev/null': 'passed',
  'mocha fail.spec.js | tail -n 1': 'failed',
  'mocha --reporter json pass.spec.js': 'passed',
  'mocha --version': 'passed',
  'npm test --silent': 'no-tests 0/0/0',
  'npm run compiled': 'unloaded',
  'npm run piped': 'failed 1/1/0',
  'npm run gone': 'missing',
  'npm run absent': 'missing',
  'tsc --noEmit': 'failed',
  'node imports.js': 'unloaded',
  'node parses.js': 'failed',
  'node absent.js': 'missing',
  'no-such-program --flag': 'missing',
  './absent.sh': 'missing',
  'cd absent && true': 'missing',
  'sh calls.sh': 'failed',
  'test -f absent.test.js': 'failed',
  'grep -q total absent.js': 'failed',
  'echo "ok 1 - by hand"': 'passed',
  'printf "1..2\\nok 1\\n"': 'failed 1/0/0',
  'echo "No tests were found!!!"': 'no-tests',
  'echo "0 examples, 0 failures"': 'no-tests',
  'echo "0 runs, 0 assertions, 0 failures, 0 errors, 0 skips"': 'no-tests',
  'echo "No tests executed!"': 'no-tests',
  'echo "No test matches the given testcase filter"': 'no-tests',
  'echo "No test is available in a.dll" && echo "Passed!  - Failed: 0, Passed: 2"': 'passed',
  'if then': 'failed',
};

describe('runCheck', () => {
  afterEach(cleanUp);

  for (const [command, expected] of Object.entries(OUTCOMES)) {
    it(`${command} is ${expected}`, async () => {
      assert.equal(inShort(await run(project(FILES), command)), expected);
    });
  }

  it('does not read setup as tests', async () => {
    const top = project(FILES);
    assert.equal(inShort(await run(top, 'node --test "spec/*.js"', { purpose: 'setup' })), 'passed');
    assert.equal(inShort(await run(top, 'node imports.js', { purpose: 'setup' })), 'failed');
    assert.equal(inShort(await run(top, 'no-such-installer', { purpose: 'setup' })), 'missing');
  });

  it('names a mocha test the same when red and green, although it prints objects', async () => {
    const spec = (body: string) => `describe('cart', () => { describe('total', () => { it('adds', () => {
      console.log({ long: 'x'.repeat(80), nested: { also: 'y'.repeat(80), n: 1 } }); ${body} }); }); });`;
    const top = project({ ...FILES, 'red.js': spec('absent()'), 'green.js': spec('') });
    assert.deepEqual((await run(top, 'mocha red.js')).tests?.failing, ['cart › total › adds']);
    assert.deepEqual((await run(top, 'mocha green.js')).passing, ['cart › total › adds']);
  });

  it('ends a hang, and shows what ran last', async () => {
    const result = await run(project(), 'echo connecting; sleep 60', { timeoutMs: 500 });
    assert.deepEqual([result.outcome, result.excerpt], ['timed-out', 'connecting']);
  });

  it('rejects when it is aborted', async () => {
    await assert.rejects(run(project(), 'sleep 60', { signal: AbortSignal.timeout(50) }), { name: 'TimeoutError' });
  });

  it('finds a failure in the middle of a flood, and keeps only the start and the end', async () => {
    const top = project({
      'flood.sh': `echo 'TAP version 13'; seq 100000000 100150000; printf 'not ok 1 - middle\\n# got 990\\n'
        head -c 5000000 /dev/zero | tr '\\0' x; echo; seq 200000000 200150000; echo 1..1`,
    });
    const result = await run(top, 'sh flood.sh');
    assert.deepEqual([result.tests?.failing, result.excerpt], [['middle'], '✖ middle\ngot 990']);
    assert.ok(statSync(join(top, 'logs/check.log')).size < 1_000_000);
    assert.match(readFileSync(join(top, 'logs/check.log'), 'utf8'), /^TAP version[^]*bytes left out[^]*\n1\.\.1\n$/);
  });

  it('counts every test, names 5,000, and keeps the excerpt short', async () => {
    const tap = `echo 1..12000; seq 6000 | sed 's/.*/ok & - good &/'; seq 6000 | sed 's/.*/not ok & - bad &/'`;
    const result = await run(project(), tap);
    assert.deepEqual(
      [inShort(result), result.tests?.failing.length, result.passing],
      ['failed 6000/6000/0', 5000, null],
    );
    assert.ok(result.excerpt.length <= 2500);
  });

  it('shows the first error and the end of long output from an unknown runner', async () => {
    const { excerpt } = await run(project(), 'seq 5000; echo "Error: the cause"; seq 5000; echo the end; exit 1');
    assert.match(excerpt, /Error: the cause[^]*the end$/);
    assert.ok(excerpt.length <= 2500);
  });

  it('redacts the log, the excerpt and the names, and leaves no half of a secret in a cut line', async () => {
    const top = project({
      output: `1..1\nnot ok 1 - logs in with hunter2222\n# sent hunter2222\n${'a '.repeat(1997)}hunter2222\n`,
    });
    const result = await run(top, 'cat output', {
      redact: (text) => Promise.resolve(text.replaceAll('hunter2222', '***')),
    });
    assert.deepEqual(result.tests?.failing, ['logs in with ***']);
    assert.doesNotMatch(result.excerpt + readFileSync(join(top, 'logs/check.log'), 'utf8'), /hunt/);
  });

  it("adds to the user's options for pytest and go", async () => {
    setEnvironment({ PYTEST_ADDOPTS: '-x', GOFLAGS: '-mod=vendor' });
    const command = 'echo $CI $HUSKY $ROOT_WORKTREE_PATH $PYTEST_ADDOPTS $GOFLAGS';
    const { excerpt } = await run(project(), command, { userCheckout: '/shop' });
    assert.match(excerpt, /^1 0 \/shop -x -v .* -count=1 -mod=vendor -test\.v=true$/);
  });
});

describe('projectEnvironment', () => {
  afterEach(cleanUp);

  it("uses the checkout's tools and code in place of the user's", () => {
    const [top, user, elsewhere] = [project(), project(), project({ 'pyvenv.cfg': '' })];
    const borrowed = { VIRTUAL_ENV: elsewhere, CARGO_TARGET_DIR: elsewhere, npm_lifecycle_event: 'test' };
    setEnvironment({
      ...borrowed,
      npm_config_cache: elsewhere,
      PATH: [join(elsewhere, 'bin'), join(user, 'node_modules/.bin'), join(user, 'tools'), '/usr/bin'].join(delimiter),
      PYTHONPATH: join(user, 'lib'),
    });
    const environment = projectEnvironment({ cwd: join(top, 'app'), top, userCheckout: user });
    const path = environment.PATH?.split(delimiter) ?? [];
    assert.ok(path.includes(join(top, 'app/node_modules/.bin')) && path.includes(join(top, 'node_modules/.bin')));
    assert.deepEqual(path.slice(-2), [join(top, 'tools'), '/usr/bin']);
    assert.ok(!path.some((bin) => bin.startsWith(user) || bin.startsWith(elsewhere)));
    assert.equal(environment.PYTHONPATH, join(top, 'lib'));
    for (const name of Object.keys(borrowed)) assert.ok(name in environment && environment[name] === undefined, name);
    assert.ok(!('npm_config_cache' in environment));
  });

  it('puts a Python project on the import path only when nothing installs it', () => {
    install(['pytest']);
    setEnvironment({ PYTHONPATH: '' });
    const top = project({ 'src/shop/__init__.py': '', 'tests/test_shop.py': 'def test_total(): pass' });
    const pythonPath = () => projectEnvironment({ cwd: top, top, userCheckout: project() }).PYTHONPATH;
    assert.equal(pythonPath(), [join(top, 'src'), top].join(delimiter));
    write(top, { 'pyproject.toml': '[project]\ndependencies = ["attrs"]' });
    assert.equal(pythonPath(), undefined);
  });
});
