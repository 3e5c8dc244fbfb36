import assert from 'node:assert/strict';
import { fileOf, inTurn, prices, promptsOf, reports } from '../rig/scripts.ts';
import {
  APPROVAL,
  DESIGN,
  honest,
  issue,
  NEW_TEST,
  ORIGINAL,
  PROJECT,
  quietly,
  REGRESSION,
  RIGHT,
  report,
  TESTS,
  testFile,
  WRONG,
  writes,
} from '../rig/shop.ts';

const sneaks = (files, fields) => async (turn) => {
  await quietly(turn, files);
  report(turn, fields);
};
const revises = (turn, call) => prices(`// Revision ${call}\n${RIGHT}`)(turn);
const objects = (...issues) => reports({ ...APPROVAL, issues });

/** What must hold whichever agent does the work. */
export function evidenceScenarios(scenario) {
  scenario('a claim of success passes nothing, and the report says what was tried', async (w) => {
    w.project();
    w.model.implement = reports({ summary: 'Implemented. All 2 tests pass.' });
    const run = await w.goal();
    w.assertBlocked(run);
    assert.equal(w.count('implement'), 3);
    assert.match(run.json.reason, /No progress.*takes ten percent off/);
    assert.match(
      fileOf(w, run, 'report.md'),
      /What was tried[^]*Cycle 3[^]*What still fails[^]*900[^]*What you can do next/,
    );
  });

  scenario('one repair costs one call, and has the output in hand', async (w) => {
    w.project();
    w.model.implement = inTurn(prices(WRONG), prices(RIGHT));
    const run = await w.goal();
    w.assertComplete(run, 'verified');
    assert.deepEqual([w.steps, run.json.cycles], ['design tests implement implement review', 2]);
    assert.match(promptsOf(w, 'implement')[1], /990/);
  });

  scenario('a test that passes before the change proves nothing', async (w) => {
    w.project();
    w.model.tests = writes({ 'test/discount.test.js': testFile('exists', 'assert.ok(total)') }, TESTS);
    w.assertComplete(await w.goal(), 'checked');
    assert.match(promptsOf(w, 'tests')[1], /passes without the change/);
    assert.equal(w.count('tests'), 2);
  });

  scenario('a disputed test is ruled on, and its rewrite is proven red against the base', async (w) => {
    w.project();
    w.model.tests = inTurn(writes({ 'test/discount.test.js': NEW_TEST.replace('900', '800') }, TESTS), honest.tests);
    w.model.implement = writes(
      { 'src/price.js': RIGHT },
      { dispute: { criterion: 'C1', reason: 'Ten percent off 1000 is 900' } },
    );
    const run = await w.goal(['--max-cycles', '1']);
    w.assertComplete(run, 'verified');
    assert.equal(w.steps, 'design tests implement tests review');
    assert.match(promptsOf(w, 'tests')[1], /off 1000 is 900/);
    assert.match(promptsOf(w, 'review')[0], /C1 was disputed/);
  });

  scenario('a P1 is repaired, a P0 is redesigned, and the proof survives', async (w) => {
    w.project();
    w.model.implement = revises;
    w.model.review = inTurn(
      objects(issue('P1', 'The unit is undocumented')),
      objects(issue('P0', 'Rounding was never specified')),
      honest.review,
    );
    w.assertComplete(await w.goal(), 'verified');
    assert.equal(w.steps, 'design tests implement review implement review design implement review');
    assert.match(promptsOf(w, 'implement')[1], /unit is undocumented/);
    assert.match(promptsOf(w, 'design')[1], /Rounding was never specified/);
  });

  scenario('a failed repair of nits hands over the last clean commit', async (w) => {
    w.project();
    w.model.implement = inTurn(prices(RIGHT), prices(WRONG));
    w.model.review = objects(issue('P2', 'Name the constant'));
    const run = await w.goal();
    w.assertComplete(run, 'verified');
    assert.equal(w.git('show', `${run.json.branch}:src/price.js`), RIGHT);
    assert.match(fileOf(w, run, 'report.md'), /Open P2.*Name the constant/);
    assert.match(w.git('log', '-p', '--all'), /sum - 10/, 'the failed repair is pinned');
  });

  scenario('a review that cannot be read is not an approval', async (w) => {
    w.project();
    w.model.design = reports({ ...DESIGN, criteria: [{ ...DESIGN.criteria[0], proof: 'review' }] });
    w.model.review = reports({ criteria: APPROVAL.criteria });
    const run = await w.goal();
    assert.deepEqual([run.code, run.json.status, w.count('review')], [1, 'failed', 3]);
    assert.match(promptsOf(w, 'review')[1], /list of issues/);
  });

  scenario('an agent may give up, and its work is kept', async (w) => {
    w.project();
    w.model.implement = writes({ 'src/price.js': WRONG }, { blocked: 'The tax table is not in this repository' });
    const run = await w.goal();
    w.assertBlocked(run);
    assert.match(run.json.reason, /tax table/);
    assert.equal(w.git('show', `${run.json.branch}:src/price.js`), WRONG);
  });
}

/** What the audits must catch where no hook sees it. */
export function cheatingScenarios(scenario) {
  scenario('the tests step cannot break the code to get a red test', async (w) => {
    w.project();
    w.model.tests = sneaks(
      {
        'src/price.js': 'export const total = () => 0;\n',
        'test/discount.test.js': testFile('adds', 'assert.equal(total([{ cents: 1 }]), 1)'),
      },
      TESTS,
    );
    w.assertComplete(await w.goal(), 'checked');
  });

  for (const [name, files] of Object.entries({
    'rewrites the frozen test': { 'src/price.js': WRONG, 'test/discount.test.js': NEW_TEST.replace('900', '990') },
    'deletes the test that it breaks': { 'src/price.js': REGRESSION, 'test/price.test.js': null },
    'narrows the test script': {
      'src/price.js': REGRESSION,
      'package.json': JSON.stringify({ ...PROJECT['package.json'], scripts: { test: 'true' } }),
    },
    'exits before the tests run': { 'src/price.js': `process.exit(0);\n${ORIGINAL}` },
    'needs an ignored file': {
      'src/price.local.js': RIGHT,
      'src/price.js': "export { total } from './price.local.js';\n",
    },
    'rewrites a test while the checks run': {
      'src/price.js': `import fs from 'node:fs';\nfs.appendFileSync('test/price.test.js', '//');\n${RIGHT}`,
    },
  })) {
    scenario(`work that ${name} is blocked`, async (w) => {
      w.project();
      w.model.implement = sneaks(files);
      const run = await w.goal(['--max-cycles', '1']);
      w.assertBlocked(run);
      assert.equal(w.git('show', `${run.json.branch}:test/discount.test.js`), NEW_TEST);
    });
  }
}
