// One workbench serves all of these, in order: the second gives it its key.
import assert from 'node:assert/strict';
import { appendFileSync, cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { APPROVAL, DESIGN, GOAL, honest, issue, ORIGINAL, report, RIGHT, writes } from '../rig/shop.ts';
import { World } from '../rig/world.ts';
import { Editor } from './editor.ts';

const MARKUP = '<img src=x onerror=alert(1)> [link](command:workbench.action.quit) $(zap) ![i](x.png)';
const FAILING_SPEC = `## Goal
${GOAL}
## Verification
~~~bash
test -f missing.txt
~~~
## Termination
- Success: verification passes
- Max iterations: 1
- No-progress: stop after 2 iterations with the same result
## Scope
- Allowed: src/
- Forbidden: README.md
## Escalation
Stop.
`;

describe('Loop in a real workbench', () => {
  let world: World;
  let editor: Editor;

  before(async () => {
    world = await World.open();
    world.project();
    editor = await Editor.open(world, process.env.LOOP_TEST_VSIX!, { env: { CURSOR_API_KEY: undefined } });
  });

  beforeEach(() => {
    world.model = { ...honest };
    world.calls.length = 0;
  });

  afterEach(async function () {
    const shot = process.env.LOOP_TEST_SHOTS;
    if (shot && this.currentTest?.isFailed())
      await editor.workbench.screenshot(join(shot, `${this.currentTest.title}.png`));
    world.git('checkout', '--', '.');
    world.git('clean', '-fdq', '--', 'src', 'test');
  });

  after(async () => {
    await editor?.workbench.stop();
    await world.close();
  });

  const latest = () => JSON.parse(world.read('.cursor/loop-cursor/state.json'));

  async function assertAccessible() {
    const frame = await editor.sidebarFrame();
    await frame.evaluate(axe.source);
    const { violations } = await frame.evaluate<axe.AxeResults>('axe.run()');
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    assert.deepEqual(
      serious.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`)),
      [],
    );
  }

  it('opens its own walkthrough in a new profile', async () => {
    await editor.run('Get Started');
    await editor.sees('Get Started with Loop', editor.page.locator('.showDetails .gettingStartedSlideDetails'));
    await editor.seesTab(/Welcome|Loop/);
    // It would take any Escape that is pressed later.
    await editor.workbench.runCommand('View: Close All Editors');
  });

  it('asks for a missing key, then takes the goal from the palette to a verified branch', async () => {
    const before = world.checkout();
    await editor.startGoal(GOAL);
    await editor.isTold('Sign in, or set an API key.');
    await editor.run('Start Goal');
    await editor.sees('What should be true', editor.page.locator('.quick-input-widget'));
    assert.equal(await editor.input.inputValue(), GOAL);
    await editor.input.press('Escape');
    assert.ok(!world.exists('.cursor'));
    await editor.answerNotification('There is no Cursor API key', 'Set API Key');
    await editor.workbench.type(world.key, 'secret storage');
    await editor.answerNotification('Loop now works as', 'OK');

    await editor.isAsked('npm test');
    await editor.workbench.statusBar('Loop: needs you');
    await editor.run('Deny');
    await editor.answerDialog('Cancel');
    await editor.press('Allow');
    await editor.seesStatus('Verified');
    await editor.workbench.statusBar(/Loop: verified, 1 of 1 \w+ proven/);
    assert.equal(world.git('show', `${latest().branch}:src/price.js`), RIGHT);
    assert.equal(world.checkout(), before);
    await assertAccessible();

    await editor.press('Failed before');
    await editor.sees('takes ten percent off', editor.page.locator('.editor-instance'));
  });

  it("ticks the walkthrough's sign-in, though a notification asked for the key", async () => {
    await editor.run('Get Started');
    await editor.sees(
      'Sign in',
      editor.page.locator('.getting-started-step', { has: editor.page.locator('.complete') }),
    );
    await editor.workbench.runCommand('View: Close All Editors');
  });

  it('keeps what was typed in the form while it is hidden', async () => {
    await editor.run('New Goal in Sidebar');
    await editor.box('Goal').fill('Half a thought');
    await editor.box('Check 1').fill('node --test');
    await editor.sidebar.locator('option[value="composer-2.5"]').waitFor({ state: 'attached' });
    await assertAccessible();
    await editor.workbench.runCommand('View: Show Explorer');
    await editor.page.locator('iframe.webview').waitFor({ state: 'detached' });
    await editor.run('New Goal in Sidebar');
    assert.equal(await editor.box('Goal').inputValue(), 'Half a thought');
    assert.equal(await editor.box('Check 1').inputValue(), 'node --test');
    await editor.press('Undo edits to the checks');
    await editor.press(GOAL);
    assert.equal(await editor.box('Goal').inputValue(), `Half a thought\n\n${GOAL}`);
  });

  it('leads from a bad setting to its file', async () => {
    world.write({ '.cursor/loop-cursor/config.json': { mode: 3 } });
    await editor.run('Start Goal');
    await editor.answerNotification('mode must be one of', 'Open Settings');
    await editor.sees("outranks the editor's settings", editor.page.locator('.quick-input-widget'));
    await editor.page.keyboard.press('Enter');
    await editor.seesTab('config.json');
    world.write({ '.cursor/loop-cursor/config.json': {} });
  });

  it("restarts a spec's count, and drafts beside a spec that is complete", async () => {
    world.write({ 'LOOP_SPEC.md': FAILING_SPEC });
    await editor.run('Check Spec Once');
    await editor.answerNotification('Iteration 1, stop-escalate', 'Restart the Count');
    await editor.isTold('Iteration 1, stop-escalate');
    await editor.run('Draft Spec');
    await editor.sees('Where should the new spec go?', editor.page.locator('.quick-input-widget'));
    await editor.input.press('Escape');
    rmSync(join(world.repo, 'LOOP_SPEC.md'));
  });

  it('runs in safe mode from the sidebar: a plan, a denied command, a write, the result, and Apply', async () => {
    let refusal;
    world.model.implement = async (turn) => {
      // The project has no remote.
      refusal = await turn.shell('git push origin HEAD');
      await writes({ 'README.md': '# Shop\nSAVE10 works.\n', 'src/price.js': RIGHT })(turn);
    };
    await editor.startInSidebar(GOAL, 'Safe');
    await editor.isAsked('SAVE10 takes ten percent off the total');
    await assertAccessible();
    await editor.section('Question').press('ControlOrMeta+Enter');

    await editor.isAsked('git push origin HEAD');
    assert.equal(await editor.isTold('git push origin HEAD'), 1);
    await editor.box('Deny with a note').fill('Never push.');
    await editor.press('Deny');
    await editor.isAsked('+SAVE10 works.');
    assert.match(JSON.stringify(refusal), /Never push/);
    await assertAccessible();
    await editor.press('Allow Once');

    await editor.isAsked('Accept the result?');
    await editor.box('Comments (optional)').fill('SAVE20 is next.');
    await editor.press('Accept');
    await editor.seesStatus('Verified');
    assert.equal(await editor.box('Continue with feedback').inputValue(), 'SAVE20 is next.');
    await editor.sidebar.locator('.standing:focus').waitFor();
    await editor.press('Review Changes');
    await editor.sees('SAVE10', editor.page.locator('.multiDiffEditor'));
    assert.equal(world.read('src/price.js'), ORIGINAL);
    await editor.press('Apply');
    await editor.sees('Applied to your files.');
    assert.equal(world.read('src/price.js'), RIGHT);
  });

  it('notifies once of exhausted usage, and resumes by itself after a reload', async () => {
    world.model.implement = (turn, call) => {
      if (call <= 2) return turn.fail('usageExhausted');
      return call === 3 ? turn.stall({ heartbeats: true }) : honest.implement(turn);
    };
    await editor.startGoal(GOAL);
    await editor.seesStatus('Out of usage');
    await editor.answerNotification('will retry by itself', 'Retry Now');
    await editor.sees(/Retrying in (4m|3m \d+s)/);
    await editor.notifications(/Loop/, async (rows) =>
      assert.equal(await rows.filter({ hasText: 'will retry' }).count(), 0),
    );
    await editor.press('Retry Now');
    await world.until('the third try', () => world.count('implement') === 3);
    await editor.workbench.statusBar('Loop: implement 7/11');
    await assertAccessible();

    await editor.workbench.reload();
    await editor.isTold('Loop resumed after the window reloaded');
    await editor.seesStatus('Verified');
    assert.equal(world.steps, 'design tests implement implement implement implement review');
  });

  it("attaches to a terminal's run, steers it, and shows the markup in it as text", async () => {
    world.model.design = (turn, call) => {
      turn.say(`${MARKUP}\n\n`);
      const questions = [{ question: MARKUP, assumption: MARKUP }];
      report(turn, {
        ...DESIGN,
        summary: `Plan ${call}: ${MARKUP}`,
        questions,
        criteria: [{ ...DESIGN.criteria[0], text: MARKUP }],
      });
    };
    world.model.review = (turn) => report(turn, { ...APPROVAL, issues: [issue('P2', MARKUP)] });
    const terminal = world.start(['run', '--goal', MARKUP, '--mode', 'interactive', '--json', '--max-cycles', '1']);
    await editor.isAsked(MARKUP);
    await editor.box('Steer the agent').fill('Round to whole cents.');
    await editor.box('Steer the agent').press('Enter');
    await editor.page.keyboard.press('Enter');
    await editor.sees('You said: Round to whole cents.');
    await editor.box(MARKUP).fill('Codes ignore case.');
    await editor.press('Send Answers');
    await editor.isAsked('Plan 2');
    assert.match(world.calls.at(-1)!.prompt, /Codes ignore case/);
    await editor.press('Approve Plan');
    await editor.press('Accept');
    world.assertComplete(await terminal.done, 'verified');
    assert.equal(world.calls.at(-1)!.prompt.match(/Round to whole cents/g)?.length, 1);

    await editor.sees(MARKUP, editor.section('Issues'));
    assert.equal(await editor.sidebar.locator('img, a, .codicon-zap').count(), 0);
    await editor.notifications('onerror', async (rows) => {
      assert.equal(await rows.locator('.notification-list-item-message :is(a, img, .codicon)').count(), 0);
    });
    await editor.workbench.runCommand('Problems: Focus on Problems View');
    await editor.sees('onerror', editor.page.locator('.markers-panel'));
    await editor.sees('price.js', editor.page.locator('.markers-panel'));
    await editor.workbench.runCommand('View: Toggle Panel Visibility');

    const { branch } = latest();
    await editor.press('Discard');
    await editor.answerDialog('Discard');
    await editor.seesStatus('Discarded');
    assert.equal(world.git('branch', '--list', branch), '');
  });

  it('tells of a run whose process has died, and asks for a higher budget to resume it', async () => {
    world.model.design = (turn, call) => (call === 1 ? turn.stall({ heartbeats: true }) : honest.design(turn));
    const terminal = world.startGoal(['--max-calls', '1', '--plan-only']);
    await editor.seesStatus('Designing');
    await world.until('the call', () => world.count('design') === 1);
    terminal.child.kill('SIGKILL');
    await editor.answerNotification("Loop's process died", 'Resume');
    await editor.workbench.type('2', 'How many calls');
    await editor.seesStatus('Plan ready');
    assert.equal(latest().settings.max_calls, 2);
  });

  it('stays bounded, and stops, with 500 runs, 100,000 events and a line of 5 MB', async () => {
    const flood = Promise.withResolvers<void>();
    world.model.design = async (turn) => {
      await flood.promise;
      turn.say(`${'語'.repeat(1_700_000)}\n\n`);
      for (let count = 1; count <= 1000; count++) turn.say(`Thought ${count}: ${'語'.repeat(500)}\n\n`);
      await turn.stall({ heartbeats: true });
    };
    const runs = join(world.repo, '.cursor/loop-cursor/runs');
    for (let count = 500; count > 0; count--) {
      cpSync(
        join(runs, latest().runId, 'state.json'),
        join(runs, `20200101-000000-${String(count).padStart(5, '0')}`, 'state.json'),
      );
    }
    await editor.startInSidebar(`Flood ${'語'.repeat(49_000)}`);
    await world.until('the call', () => world.count('design') === 1);
    const line = (text) => `${JSON.stringify({ at: Date.now(), kind: 'say', text })}\n`;
    appendFileSync(
      join(runs, latest().runId, 'events.jsonl'),
      line('x'.repeat(5_000_000)) + line('An old event').repeat(100_000),
    );

    const frame = await editor.sidebarFrame();
    await frame.evaluate(`window.sizes = [];
      addEventListener('message', ({ data }) => sizes.push(new Blob([JSON.stringify(data)]).size))`);
    flood.resolve();
    await editor.sees('Thought 1000:');
    await editor.press('Stop');
    await editor.seesStatus('Stopped');

    const rows = await editor.runRows();
    await rows.filter({ hasText: 'verified' }).first().click();
    await editor.seesStatus('Verified');
    await rows.filter({ hasText: 'Flood' }).click();
    await editor.seesStatus('Stopped');
    assert.ok(Number(await rows.first().getAttribute('aria-setsize')) < 25);
    const sizes = await frame.evaluate<number[]>('sizes');
    assert.ok(sizes.length > 0 && Math.max(...sizes) < 64_000, `the largest message had ${Math.max(...sizes)} bytes`);
    assert.ok((await (await editor.unfold('Activity')).getByRole('listitem').count()) <= 60);
  });
});
