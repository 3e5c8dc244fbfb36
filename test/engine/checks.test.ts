import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileOf, inTurn, prices, promptsOf, reports } from '../rig/scripts.ts';
import {
  DESIGN,
  honest,
  NEW_TEST,
  ORIGINAL,
  PROJECT,
  RIGHT,
  report,
  TESTS,
  testFile,
  WRONG,
  writes,
} from '../rig/shop.ts';
import { commandScenario } from '../rig/scripted-executable.ts';
import { scenario } from '../rig/world.ts';

const withScripts = (scripts) => ({
  'package.json': { ...PROJECT['package.json'], scripts: { test: 'node --test', ...scripts } },
});
/** Code that counts its runs in the temp folder, as `runs`. */
const COUNTING = `import fs from 'node:fs';\nconst file = process.env.TMPDIR + '/runs';\nfs.appendFileSync(file, '.');\nconst runs = fs.statSync(file).size;\n`;

// Little of this depends on the agent, and a command-line one takes half the time.
describe('checks and setup', () => {
  commandScenario('a project that was red before is not blocked by that, and the report names it', async (w) => {
    w.project({ 'test/old.test.js': testFile('was always broken', 'assert.fail()') });
    w.model.tests = writes(
      { 'test/discount.test.js': NEW_TEST },
      { tests: [{ ...TESTS.tests[0], command: 'npm test' }] },
    );
    const run = await w.goal();
    w.assertComplete(run, 'verified');
    assert.match(fileOf(w, run, 'report.md'), /was always broken, as it did before/);
  });

  commandScenario('a flaky found check costs no repair, but a flaky check of the user cannot pass', async (w) => {
    w.project({ ...withScripts({ lint: 'node flaky.js' }), 'flaky.js': `${COUNTING}process.exit(1 - (runs % 2));` });
    const run = await w.goal();
    w.assertComplete(run, 'verified');
    assert.equal(w.count('implement'), 1);
    assert.match(fileOf(w, run, 'report.md'), /## Flaky/);
    w.write({ 'tmp/runs': '' }, w.root);
    const strict = await w.goal(['--verify', 'node flaky.js', '--max-cycles', '2']);
    w.assertBlocked(strict);
    assert.match(strict.json.reason, /flaky/);
  });

  commandScenario('each clean round runs the checks, and what they leave is not committed', async (w) => {
    w.project({ 'count.js': `${COUNTING}fs.writeFileSync('coverage.txt', String(runs));` });
    const results = [];
    w.model.implement = async (turn) => {
      results.push(await turn.shell('node count.js'));
      await honest.implement(turn);
    };
    const run = await w.goal(['--verify', 'node count.js', '--convergence-rounds', '3']);
    w.assertComplete(run, 'verified');
    assert.equal(w.read(join(w.env.TMPDIR, 'runs')).length, 1 + results.length + 3);
    assert.equal(w.git('diff', '--name-only', 'main', run.json.branch), 'src/price.js\ntest/discount.test.js\n');
  });

  commandScenario('a test command that collects nothing has not passed', async (w) => {
    w.project();
    const run = await w.goal(['--verify', 'node --test "spec/*.test.js"', '--max-cycles', '1']);
    w.assertBlocked(run);
    assert.match(run.json.reason, /collected no tests/);
  });

  commandScenario('setup, copies and the build reach both checkouts, and no commit or git config', async (w) => {
    const needs = "import './built.js';\nimport './generated.js';\nimport './secrets.local.js';\n";
    w.project({
      ...withScripts({ build: 'touch src/built.js' }),
      '.gitignore': `${PROJECT['.gitignore']}.cursor\n`,
      'src/price.js': needs + ORIGINAL,
      'src/secrets.local.js': '',
      '.cursor/worktrees.json': {
        'setup-worktree': [
          'test -d "$ROOT_WORKTREE_PATH/.git"',
          'touch src/generated.js',
          'git config core.hooksPath .husky',
        ],
      },
    });
    const before = w.checkout();
    w.model.implement = prices(needs + RIGHT);
    const run = await w.goal(['--copy', 'src/secrets.local.js']);
    w.assertComplete(run, 'verified');
    assert.equal(w.git('diff', '--name-only', 'main', run.json.branch), 'src/price.js\ntest/discount.test.js\n');
    assert.equal(w.checkout(), before);
  });

  commandScenario(
    "a project that cannot run stops with the cause; the design's remedy is proven and remembered",
    async (w) => {
      w.project({
        ...withScripts({ test: 'runner.local.js' }),
        'make-runner.sh':
          'mkdir -p node_modules/.bin\nprintf "#!/bin/sh\\nexec node --test" > node_modules/.bin/runner.local.js\nchmod +x node_modules/.bin/*\n',
      });
      const stopped = await w.goal();
      w.assertBlocked(stopped, 'design');
      assert.deepEqual([w.steps, /npm test.*could not run.*runner/.test(stopped.json.reason)], ['design', true]);

      w.model.design = reports({ ...DESIGN, setup: ['sh make-runner.sh'] });
      w.assertComplete(await w.goal(), 'verified');
      w.model.design = honest.design;
      w.assertComplete(await w.goal(), 'verified');
      assert.deepEqual(
        promptsOf(w, 'design').map((prompt) => prompt.includes('## Trouble')),
        [true, true, false],
      );
    },
  );

  commandScenario('a setup that generates code is run again before a failure costs a repair', async (w) => {
    w.project({ 'price.txt': ORIGINAL, 'src/price.js': "export * from './price.local.js';\n" });
    w.model.implement = writes({ 'price.txt': RIGHT });
    w.assertComplete(await w.goal(['--setup', 'cp price.txt src/price.local.js', '--max-cycles', '1']), 'verified');
  });

  commandScenario(
    "a baseline that failed by chance proves nothing, and a design's mistyped check is redesigned",
    async (w) => {
      w.project({ 'test/once.test.js': `${COUNTING}${testFile('is steady', 'assert.ok(runs > 1)')}` });
      const design = (checks) =>
        reports({ ...DESIGN, criteria: [{ ...DESIGN.criteria[0], proof: 'existing-check' }], checks });
      w.model.design = inTurn(design(['node --test test/prices.test.js']), design(['node --test test/price.test.js']));
      w.assertComplete(await w.goal(), 'checked');
      assert.equal(w.steps, 'design implement implement design implement review');
    },
  );

  commandScenario('a redesign cannot talk its way out of a proof that is still red', async (w) => {
    w.project(withScripts({ test: 'node --test test/price.test.js' }));
    w.model.design = inTurn(
      honest.design,
      reports({ ...DESIGN, criteria: [{ id: 'C1', text: 'Some discount', proof: 'review' }] }),
    );
    w.model.implement = (turn, call) => prices(`// ${call}\n${WRONG}`)(turn);
    w.assertBlocked(await w.goal(['--max-cycles', '4']));
    assert.equal(w.count('design'), 2);
  });

  commandScenario('tests are formatted and linted before they are frozen', async (w) => {
    const lint = `import fs from 'node:fs';
      for (const name of fs.readdirSync('test')) {
        const text = fs.readFileSync('test/' + name, 'utf8');
        if (text.includes('TODO')) throw new Error(name + ' has a TODO');
        if (text.includes('\\t')) fs.writeFileSync('test/' + name, text.replaceAll('\\t', '  '));
      }`;
    w.project({ ...withScripts({ lint: 'node lint.js' }), 'lint.js': lint });
    w.model.tests = inTurn(
      ...[`// TODO\n${NEW_TEST}`, NEW_TEST.replace('  ', '\t')].map((text) =>
        writes({ 'test/discount.test.js': text }, TESTS),
      ),
    );
    const run = await w.goal();
    w.assertComplete(run, 'verified');
    assert.equal(w.steps, 'design tests tests implement review');
    assert.equal(w.git('show', `${run.json.branch}:test/discount.test.js`), NEW_TEST);
  });

  scenario('a snapshot is a frozen fixture, and an old one may change if the plan names it', async (w) => {
    const snapshotTest = (name, code) =>
      testFile(name, `t.assert.snapshot(total([{ cents: 1000 }], '${code}'))`).replace('() =>', '(t) =>');
    const snapshot = (name, value) => `exports[\`${name} 1\`] = \`\n${value}\n\`;\n`;
    w.project({
      'test/old.test.js': snapshotTest('old', 'SAVE10'),
      'test/old.test.js.snapshot': snapshot('old', 1000),
    });
    w.model.design = reports({
      ...DESIGN,
      tasks: [{ ...DESIGN.tasks[0], files: ['src/price.js', 'test/old.test.js.snapshot'] }],
    });
    w.model.tests = writes(
      {
        'test/discount.test.js': snapshotTest('new', 'SAVE10'),
        'test/discount.test.js.snapshot': snapshot('new', 900),
      },
      TESTS,
    );
    w.model.implement = async (turn, call) => {
      await turn.write('src/price.js', call === 1 ? WRONG : RIGHT);
      await turn.shell(`'${process.execPath}' --test --test-update-snapshots`);
      report(turn);
    };
    const run = await w.goal();
    w.assertComplete(run, 'verified');
    assert.match(promptsOf(w, 'implement')[1], /put back test\/discount\.test\.js\.snapshot/);
    assert.match(fileOf(w, run, 'report.md'), /Edits to existing tests[^]*old\.test\.js\.snapshot/);
  });

  const hasCargo = spawnSync('cargo', ['--version']).status === 0;
  (hasCargo ? scenario : it.skip)('Rust tests live beside the code, and keep their text', async (w) => {
    const lib = (body, expected) =>
      `pub fn total(cents: u32, _code: &str) -> u32 {\n    ${body}\n}\n${expected ? `\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn discounts() {\n        assert_eq!(super::total(1000, "SAVE10"), ${expected});\n    }\n}\n` : ''}`;
    w.project(
      {},
      {
        'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n',
        'src/lib.rs': lib('cents'),
      },
    );
    w.model.design = reports({ ...DESIGN, tasks: [{ ...DESIGN.tasks[0], files: ['src/lib.rs'] }] });
    const proof = { tests: [{ criteria: ['C1'], command: 'cargo test discounts', files: ['src/lib.rs'] }] };
    w.model.tests = inTurn(
      writes({ 'src/lib.rs': lib('cents', 800) }, proof),
      writes({ 'src/lib.rs': lib('cents * 9 / 10', 900) }, proof),
    );
    let bent;
    w.model.implement = async (turn) => {
      bent = await turn.write('src/lib.rs', lib('cents', 1000));
      await writes(
        { 'src/lib.rs': lib('cents * 9 / 10', 800) },
        { dispute: { criterion: 'C1', reason: 'It is 900' } },
      )(turn);
    };
    const run = await w.goal();
    w.assertComplete(run, 'verified');
    assert.match(bent.message, /keep their text/);
    assert.equal(w.git('diff', '--name-only', 'main', run.json.branch), 'src/lib.rs\n');
  });
});
