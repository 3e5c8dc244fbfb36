import assert from 'node:assert/strict';
import { causeOf, judgeBefore, judgeCheck, judgeProof } from '../../../src/core/judging.ts';
import { checkRun as run } from '../../rig/states.ts';

const OLD_FAILURE = run('failed', { passed: 3, failing: ['old'] });
const KNOWN = { baseline: [OLD_FAILURE], passing: null, isNew: true, claimed: [], source: '' };

describe('the cause of a failure', () => {
  for (const [warning, error] of [
    ['[WARN] The metadata of a is missing a field', '[ERR_PNPM_FETCH_404] GET b'],
    ['npm warn deprecated a: cannot be used', 'npm error Missing script: "test"'],
    ['a.py:3: DeprecationWarning: missing b', 'ValueError: c'],
    ['warning: no such flag', 'error[E0425]: b'],
  ]) {
    it(`is not "${warning}"`, () => {
      const excerpt = [warning, error, 'Done in 1s'].join('\n');
      assert.equal(causeOf(run('failed', null, { excerpt })), `failed with exit code 1 (${error})`);
    });
  }
});

describe('a check', () => {
  for (const [name, origin, baseline, now, expected] of [
    ['passes', 'user', run('failed'), run('passed'), 'green'],
    ["of the user's must pass", 'user', OLD_FAILURE, OLD_FAILURE, 'red'],
    ["of the design's must pass", 'design', OLD_FAILURE, OLD_FAILURE, 'red'],
    ['that was found may fail as before', 'found', OLD_FAILURE, OLD_FAILURE, 'tolerated'],
    [
      'may not trade one failure for another',
      'found',
      OLD_FAILURE,
      run('failed', { passed: 3, failing: ['new'] }),
      'red',
    ],
    ['may not stop loading', 'found', OLD_FAILURE, run('unloaded'), 'red'],
    ['may not crash before its results', 'found', OLD_FAILURE, run('failed'), 'red'],
    ['may not hang', 'found', OLD_FAILURE, run('timed-out', { failing: ['old'] }), 'red'],
    ['may not lose its tests', 'found', OLD_FAILURE, run('no-tests', {}), 'red'],
    ['may not fail for a new reason', 'found', OLD_FAILURE, run('failed', { passed: 4 }), 'red'],
    [
      'with a suite that never loads has not passed',
      'found',
      run('unloaded', { unloaded: ['a'] }),
      run('unloaded', { unloaded: ['a'] }),
      'red',
    ],
    [
      'with one file that never loaded may go on',
      'found',
      run('unloaded', { passed: 2, unloaded: ['a'] }),
      run('unloaded', { passed: 3, unloaded: ['a'] }),
      'tolerated',
    ],
    ['that cannot be read may stay red', 'found', run('failed'), run('failed'), 'tolerated'],
    ['with no tests yet may have none still', 'found', run('no-tests', {}), run('no-tests', {}), 'tolerated'],
    ['with no tests before may not fail now', 'found', run('no-tests'), run('failed'), 'red'],
    ['that was green must stay so', 'found', run('passed'), run('failed'), 'red'],
  ]) {
    it(name, () => assert.equal(judgeCheck({ command: 'npm test', kind: 'test', origin }, now, baseline).as, expected));
  }
});

describe('a proof', () => {
  const proof = { criteria: ['C1'], command: 'npm test', files: [], names: [], before: null };
  const RED = run('failed', { passed: 1, failing: ['new'] });
  const UNLOADED = run('unloaded', { passed: 1, unloaded: ['new.test.js'] });

  for (const [name, before, expected] of [
    ['a failed test', RED, 'red'],
    ['an import error', UNLOADED, 'red'],
    ['a compile error', run('unloaded'), 'red'],
    ['a hang', run('timed-out'), 'red'],
    ['a pass', run('passed', { passed: 1 }), 'guard'],
    ['a missing command', run('missing'), 'void'],
    ['no tests', run('no-tests', {}), 'void'],
    ['a failure from before the run', OLD_FAILURE, 'void'],
    ['a coverage threshold', run('failed', { passed: 4 }), 'void'],
  ]) {
    it(`before the change: ${name} is ${expected}`, () => assert.equal(judgeBefore(proof, before, KNOWN).as, expected));
  }

  for (const [name, before, now, passing, expected] of [
    ['the red test passes', RED, run('passed', { passed: 2 }), ['guard', 'new'], 'green'],
    ['another test passes in its place', RED, run('passed', { passed: 2 }), ['guard', 'other'], 'red'],
    ['it is skipped', RED, run('passed', { passed: 1, skipping: ['new'] }), null, 'red'],
    ['the count shows it', RED, run('passed', { passed: 2 }), null, 'green'],
    ['the count is short', RED, run('passed', { passed: 1 }), null, 'red'],
    ['the process exits early', RED, run('passed'), null, 'red'],
    [
      'only an old failure is left',
      run('failed', { failing: ['old', 'new'] }),
      run('failed', { passed: 1, failing: ['old'] }),
      ['new'],
      'green',
    ],
    ['a file loads and passes', UNLOADED, run('passed', { passed: 2 }), ['guard', 'new'], 'green'],
    ['a file loads and runs nothing', UNLOADED, run('passed', { passed: 1 }), ['guard'], 'red'],
    ['a file loads and skips a test', UNLOADED, run('passed', { passed: 2, skipped: 1 }), null, 'red'],
    ['an unknown runner exits 0', run('failed'), run('passed'), null, 'green'],
  ]) {
    it(`after the change: ${name}`, () => {
      const seen = { ...proof, before: judgeBefore(proof, before, KNOWN) };
      assert.equal(judgeProof(seen, now, { ...KNOWN, passing }).as, expected);
    });
  }

  it("cannot borrow another criterion's red test", () => {
    const named = { ...proof, names: ['guard'] };
    assert.equal(judgeBefore(named, RED, { ...KNOWN, passing: ['a › guard'] }).as, 'guard');
    assert.equal(judgeBefore(named, RED, { ...KNOWN, claimed: ['new'] }).as, 'void');
    assert.equal(judgeBefore({ ...proof, names: ['misspelt'] }, RED, KNOWN).as, 'red');
  });

  it('that could not load needs a test of its own files to pass, whatever the count', () => {
    const seen = { ...proof, files: ['test/fee.test.js'], before: judgeBefore(proof, UNLOADED, KNOWN) };
    const judged = (passing) =>
      judgeProof(seen, run('passed', { passed: passing.length }), {
        ...KNOWN,
        passing,
        source: 'test(`adds the fee to ${n}`)',
      }).as;
    assert.deepEqual([judged(['guard', 'trivial']), judged(['fees › adds the fee to 7'])], ['red', 'green']);
  });
});
