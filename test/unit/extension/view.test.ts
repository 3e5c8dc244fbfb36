import assert from 'node:assert/strict';
import { ENDINGS } from '../../../src/core/halt.ts';
import { spentBudget } from '../../../src/core/spending.ts';
import { askInFull, askViewOf } from '../../../src/extension/view/ask-view.ts';
import { headlineOf, inWords } from '../../../src/extension/view/headline.ts';
import { nextStepsOf } from '../../../src/extension/view/next-steps.ts';
import { plain } from '../../../src/extension/view/plain.ts';
import { fitted } from '../../../src/extension/view/room.ts';
import { nameOf } from '../../../src/extension/view/run-name.ts';
import { runViewOf, withIntent } from '../../../src/extension/view/run-view.ts';
import { timelineOf } from '../../../src/extension/view/timeline.ts';
import { TRAITS } from '../../../src/extension/view/traits.ts';
import { checkRun, snapshot, stateWith } from '../../rig/states.ts';

const COMPLETE = { cause: 'complete', reason: '' };
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const design = (changes) => ({
  summary: '',
  criteria: [],
  tasks: [],
  setup: [],
  checks: [],
  replaces: [],
  questions: [],
  ...changes,
});
const ask = (subject) => ({ id: 'a1', gate: 'G4', question: 'Allow it?', reason: 'Risky.', deadline: 0, subject });
const viewOf = (state) => fitted((room) => runViewOf(state, room));

describe('the view of a run', () => {
  for (const [name, letter] of Object.entries({
    letters: 'x',
    'wide letters': '語',
    'broken pairs': '\ud800',
    quotes: '"',
  })) {
    it(`fits in a message when the state is full of ${name}`, () => {
      const text = letter.repeat(20_000);
      const run = checkRun('failed', null, { command: text, log: text });
      const state = stateWith({
        goal: letter.repeat(50_000),
        design: design({
          summary: text,
          criteria: times(100, (index) => ({ id: `C${index}`, text, proof: 'new-test' })),
          tasks: times(200, (index) => ({ id: `T${index}`, title: text, files: [text] })),
        }),
        timeline: times(5000, (at) => ({ phase: at % 2 ? 'implement' : 'run tests', cycle: 1, at })),
        rounds: [
          {
            where: 'worktree',
            at: snapshot('a'),
            results: times(50, () => ({ run, role: 'user', as: 'red', why: text })),
          },
        ],
        issues: times(100, () => ({ open: true, source: 'review', severity: 'P1', description: text, files: [text] })),
        findings: times(1000, () => ({ kind: 'denial', text })),
      });
      const asks = [
        { kind: 'action', text },
        { kind: 'write', path: text, diff: text },
        { kind: 'plan', questions: [] },
      ];
      const view = viewOf(state);
      const askViews = asks.map((subject) => fitted((room) => askViewOf({ ...state, asks: [ask(subject)] }, room)));
      for (const part of [view, ...askViews]) assert.ok(Buffer.byteLength(JSON.stringify(part)) < 63_000);
      assert.equal(view.tasks.items.length + view.tasks.more, 200);
      assert.equal(view.criteria.items.length + view.criteria.more, 100);
    });
  }

  it('says when a question is cut, and has all of it elsewhere', () => {
    const isWhole = (text) =>
      fitted((room) => askViewOf(stateWith({ asks: [ask({ kind: 'action', text })] }), room))!.isWhole;
    const long = `${'語'.repeat(19_990)}; the end`;
    assert.deepEqual([isWhole('git push'), isWhole(long)], [true, false]);
    assert.match(askInFull(ask({ kind: 'action', text: long }), stateWith()), /; the end/);
  });

  it('shows what is not known as unknown, never as zero', () => {
    const { spent: none } = stateWith();
    const steps = { ...none.steps, design: { calls: 1, tokens: 0 } };
    const spent = (changes) => viewOf(stateWith({ spent: { ...none, ...changes } })).spent;
    assert.equal(spent({}), 'No calls yet');
    assert.equal(spent({ steps, unpriced: 1 }), '1 call · cost unknown');
    assert.match(spent({ steps, unpriced: 1, cents: 50 }), /at least \$0\.50$/);
  });

  it('spells out a command or an issue once', () => {
    const reasonFor = (text) => {
      const asks = [{ ...ask({ kind: 'action', text }), reason: '`git push` publishes.' }];
      return fitted((room) => askViewOf(stateWith({ asks }), room))!.reason;
    };
    assert.deepEqual(['git push', 'make && git push'].map(reasonFor), ['It publishes.', '`git push` publishes.']);

    const { explanation, notes } = viewOf(
      stateWith({
        ending: { cause: 'stalled', reason: 'No progress: the test fails' },
        issues: [{ open: true, source: 'review', severity: 'P1', description: 'the test fails', files: [] }],
        findings: [{ kind: 'denial', text: 'G4 denied `git push`: The user said no. `git push` publishes.' }],
      }),
    );
    assert.deepEqual([explanation, notes.items[0].text], ['No progress.', '`git push`: You said no. It publishes.']);
  });

  it('gives verified its count, and never shows another verdict as a pass', () => {
    const green = (role) => [
      { where: 'clean', at: snapshot('a'), results: [{ run: checkRun('passed'), role, as: 'green', why: '' }] },
    ];
    const criteria = [
      { id: 'C1', text: '', proof: 'new-test' },
      { id: 'C2', text: '', proof: 'review' },
    ];
    const proofs = [{ criteria: ['C1'], before: { as: 'red', run: checkRun('failed') } }];
    const shown = [{ design: design({ criteria }), proofs, rounds: green('proof') }, { rounds: green('found') }, {}]
      .map((changes) => headlineOf(stateWith({ ending: COMPLETE, ...changes })))
      .map((headline) => [inWords(headline), headline.tone]);
    assert.deepEqual(shown, [
      ['verified, 1 of 2 criteria proven', 'good'],
      ['checked, no criterion proven', 'neutral'],
      ['reviewed, not tested', 'attention'],
    ]);
  });

  it('offers a next step after every ending, and none that would take work twice', () => {
    const stepsAfter = (changes) =>
      nextStepsOf(stateWith({ head: snapshot('new'), ending: COMPLETE, ...changes })).steps;
    for (const cause of Object.keys(ENDINGS))
      assert.notDeepEqual(stepsAfter({ ending: { cause, reason: '' } }), [], cause);
    assert.deepEqual(stepsAfter({ taken: { how: 'applied', commit: 'commit-new' } }), ['newGoal', 'diff']);
    assert.deepEqual(stepsAfter({ taken: { how: 'applied', commit: 'commit-earlier' } }), ['diff', 'apply', 'merge']);
  });

  it('names no flag of the command line when a budget is spent', () => {
    const { spent } = stateWith();
    const used = {
      ...spent,
      cents: 100,
      workMs: 3_600_000,
      steps: { ...spent.steps, design: { calls: 1, tokens: 1 } },
    };
    for (const budget of ['max_calls', 'max_tokens', 'max_dollars', 'max_hours']) {
      const state = stateWith({ settings: { [budget]: 1 }, spent: used });
      const { explanation } = viewOf({ ...state, ending: { cause: 'budget', reason: spentBudget(state) } });
      assert.match(explanation, /^The budget of [^-]+ is spent\.$/);
    }
  });

  it('shows the plan of a run that only planned', () => {
    const ending = { cause: 'plan-only', reason: '' };
    const { explanation, steps } = viewOf(stateWith({ design: design({ summary: 'Add a branch.' }), ending }));
    assert.deepEqual([explanation, steps], ['Add a branch.', ['openPlan', 'resume']]);
  });

  it('offers no unwinding of a run that only planned', () => {
    const isRewindable = (cause) => TRAITS.rewindable(stateWith({ ending: { cause, reason: '' } }));
    assert.deepEqual(['plan-only', 'stopped'].map(isRewindable), [false, true]);
  });

  it('shows a pause that is to come, and no Resume on the way to the background', () => {
    const pausing = withIntent(viewOf(stateWith()), 'pausing');
    assert.deepEqual([pausing.advice, pausing.tools], ['Pauses when this step ends.', ['background', 'stop']]);
    const moving = withIntent(viewOf(stateWith({ ending: { cause: 'interrupted', reason: '' } })), 'moving');
    assert.deepEqual([moving.headline.title, moving.steps, moving.tools], ['Moving to the background', [], []]);
  });

  it('names a run by the first paragraph of its goal', () => {
    assert.equal(nameOf({ goal: 'Add a\r\ndiscount\r\n\r\nSelected in `a.js:1`:' }, 80), 'Add a discount');
  });

  it('adds up the time in each phase, and finds the ways back', () => {
    const visited = [
      'requirements',
      'plan',
      null,
      'implement',
      'run tests',
      null,
      'implement',
      'run tests',
      null,
      'implement',
    ];
    const { phases, loops, since } = timelineOf(
      stateWith({ timeline: visited.map((phase, index) => ({ phase, cycle: 1, at: index * 10 })) }),
    );
    assert.equal(
      phases.map(({ status, ms }) => `${status} ${ms}`).join(', '),
      'done 10, done 0, done 0, done 10, skipped 0, skipped 0, current 20, pending 20, pending 0, pending 0, pending 0',
    );
    assert.deepEqual([loops, since], [[{ from: 7, to: 6, count: 2 }], 90]);
  });
});

describe("text in the editor's own parts", () => {
  for (const text of [
    '[run](command:workbench.action.quit)',
    '[a]\u0000(https://example.invalid)',
    '$(check) done',
    '$\u202e(check)',
  ]) {
    it(`makes no link and no icon of ${JSON.stringify(text)}`, () => assert.doesNotMatch(plain(text), /\]\(|\$\(/));
  }
});
