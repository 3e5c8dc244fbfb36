import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileOf, promptsOf, reports, stateOf, tries } from '../rig/scripts.ts';
import { APPROVAL, DESIGN, GOAL, NEW_TEST, PROJECT, RIGHT, report } from '../rig/shop.ts';
import { scenario } from '../rig/world.ts';

describe('a first run', () => {
  scenario('ends verified on a branch, in four calls, with the checkout untouched', async (w) => {
    w.project();
    const before = w.checkout();
    const run = await w.goal();
    w.assertComplete(run, 'verified');
    assert.equal(w.steps, 'design tests implement review');
    assert.equal(w.checkout(), before);
    assert.doesNotMatch(relative(w.home, run.json.worktree), /(^|[\\/])\./, 'tools skip what is below a dot folder');
    const log = w.git('log', '--format=%s', '--name-only', `main..${run.json.branch}`).split('\n').filter(Boolean);
    assert.deepEqual(log, [
      '[loop] phase=implement cycle=1: Step finished.',
      'src/price.js',
      '[loop] phase=tests cycle=1: Step finished.',
      'test/discount.test.js',
    ]);
    assert.equal(w.git('show', `${run.json.branch}:test/discount.test.js`), NEW_TEST);

    assert.ok(w.calls.every(({ prompt }) => prompt.includes(GOAL)));
    const sent = w.calls.flatMap(({ prompt, rules }) => [prompt, ...rules.map(({ content }) => content)]).join('');
    assert.ok(sent.length <= 16_000, `${sent.length} characters`);
    assert.deepEqual((await w.cli(['status', '--json'])).json, run.json);
    assert.equal(new Set(stateOf(w).timeline.flatMap(({ phase }) => phase ?? [])).size, 11);
    assert.match(
      fileOf(w, run, 'report.md'),
      /verified\.\*\* 1 of 1 criteria proven[^]*Red on tree[^]*Green on tree[^]*clean checkout/,
    );
    assert.match(fileOf(w, run, 'artifacts/solution.md'), /Add a branch for SAVE10/);
    assert.match((await w.cli(['logs'])).stdout, /npm test on a clean checkout: passed/);
  });

  scenario('keeps the key from every shell, check and file, and text from the terminal', async (w) => {
    w.project({ 'env.js': 'console.log(JSON.stringify(process.env));\n' });
    const results = tries(w, (turn) => turn.shell('node env.js'));
    w.model.review = (turn) => {
      turn.say(`I found ${w.key} \u001b]0;owned\u0007\n\n`);
      report(turn, { ...APPROVAL, summary: `<img src=x> ${w.key}` });
    };
    const run = await w.goal(['--verify', 'node env.js', '-v']);
    w.assertComplete(run);
    assert.match(results[0].stdout, /HOME/);
    const files = readdirSync(join(w.repo, '.cursor'), { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    for (const text of [
      results[0].stdout,
      run.stdout,
      run.stderr,
      ...files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')),
    ]) {
      assert.ok(!text.includes(w.key), text.slice(0, 200));
    }
    assert.ok(run.stderr.includes('I found') && !run.stderr.includes('\u001b'));
    assert.match(fileOf(w, run, 'report.md'), /\\<img/);
  });

  scenario('refuses bad input with its cause, before anything is created', async (w) => {
    w.project();
    const goal = ['run', '--goal', GOAL];
    for (const [args, options, code, cause] of [
      [['run'], {}, 2, /goal/],
      [[...goal, '--mode', 'fast'], {}, 2, /--mode/],
      [[...goal, '--safe', '--unsafe'], {}, 2, /one mode/],
      [['--goal', GOAL, '--max-cycles', 'many'], {}, 2, /--max-cycles/],
      [[...goal, '--spec', 'x'], {}, 2, /--spec/],
      [['run', '--spec', 'nowhere.md'], {}, 2, /nowhere\.md/],
      [goal, { env: { LOOP_CURSOR_MAX_CYLCES: '2' } }, 2, /LOOP_CURSOR_MAX_CYLCES/],
      [[...goal, '--review-model', 'gpt-0'], {}, 2, /gpt-0.*composer-2\.5/],
      [goal, { env: { CURSOR_API_KEY: 'crsr_wrong' } }, 3, /key/i],
      [goal, { env: { CURSOR_API_KEY: undefined } }, 3, /key/i],
      [goal, { env: { PATH: dirname(w.home) } }, 2, /git/],
      [goal, { cwd: w.home }, 2, /git init/],
      [goal, { env: { HOME: w.repo, USERPROFILE: w.repo } }, 2, /holds your home folder/],
      [goal, { env: { TMPDIR: `${w.root}/gone`, TEMP: `${w.root}/gone` } }, 2, /temp folder .*gone does not exist/],
      [['status'], {}, 2, /no runs/],
    ]) {
      const run = await w.cli(args, options);
      assert.equal(run.code, code, `${args.join(' ')}: ${run.stderr}`);
      assert.match(run.stderr, cause);
      assert.doesNotMatch(run.stderr, /^\s+at /m);
    }
    assert.deepEqual(
      [w.git('for-each-ref', '--format=%(refname)'), w.exists('.cursor'), w.calls],
      ['refs/heads/main\n', false, []],
    );
  });

  scenario('in a subfolder, works there with its own settings and attachments', async (w) => {
    w.project({}, Object.fromEntries(Object.entries(PROJECT).map(([path, text]) => [`packages/shop/${path}`, text])));
    const cwd = join(w.repo, 'packages/shop');
    assert.deepEqual((await w.cli(['init', '--json'], { cwd })).json.verify, ['npm test']);
    w.write({ 'notes.txt': 'Codes are upper case.', 'mock.png': Buffer.from('89504e47', 'hex') }, w.home);
    const run = await w.goal(['--attach', join(w.home, 'notes.txt'), '--attach', join(w.home, 'mock.png')], { cwd });
    w.assertComplete(run, 'verified');
    assert.equal(w.calls[0].cwd, join(run.json.worktree, 'packages/shop'));
    assert.equal(
      w.git('diff', '--name-only', 'main', run.json.branch),
      'packages/shop/src/price.js\npackages/shop/test/discount.test.js\n',
    );
    assert.equal(w.git('show', `${run.json.branch}:packages/shop/src/price.js`), RIGHT);
    assert.match(promptsOf(w, 'implement')[0], /Codes are upper case[^]*\(src\/price\.js\)/);
    assert.equal(w.calls[0].images.length, 1);
  });

  scenario('with no check at all is only reviewed', async (w) => {
    w.project({}, { 'README.md': '# Shop\n' });
    w.model.design = reports({ ...DESIGN, criteria: [{ ...DESIGN.criteria[0], proof: 'review' }] });
    w.assertComplete(await w.goal(), 'reviewed');
  });

  scenario('doctor names each failure with its fix, and proves a gate live', async (w) => {
    w.project({ '.cursor/hooks.json': { version: 1, hooks: { beforeShellExec: [{ command: 'true' }] } } });
    const statuses = ({ json }) =>
      Object.fromEntries(json.checks.filter(({ status }) => status !== 'ok').map(({ name, status }) => [name, status]));
    const noKey = { env: { CURSOR_API_KEY: undefined } };
    assert.deepEqual(statuses(await w.cli(['doctor', '--json', '--offline', '--sdk-version', '0.1'], noKey)), {
      sdk: 'warning',
      hooks: 'warning',
    });
    assert.equal((await w.cli(['doctor'], noKey)).code, 3);
    w.model.other = async (turn) => {
      await turn.write('probe.txt', 'probe');
      turn.say(turn.rules.map(({ content }) => content).join());
    };
    const live = await w.cli(['doctor', '--live']);
    assert.equal(live.code, 0, live.stdout);
    assert.match(live.stdout, /ok +live call/);
    w.model.other = (turn) => turn.write('probe.txt', 'probe');
    assert.match((await w.cli(['doctor', '--live'])).stdout, /failed +live call/);
  });

  scenario('signs in and out', async (w) => {
    const options = { env: { CURSOR_API_KEY: undefined }, cwd: w.home };
    const { child, done } = w.start(['login'], options);
    child.stderr.on('data', (text) => void (/http\S+/.test(text) && fetch(/http\S+/.exec(text)[0])));
    assert.equal((await done).code, 0);
    assert.match((await w.cli(['whoami'], options)).stdout, /your sign-in/);
    assert.match((await w.cli(['models'], options)).stdout, /composer-2\.5/);
    await w.cli(['logout'], options);
    assert.equal((await w.cli(['whoami'], options)).code, 3);
  });
});
