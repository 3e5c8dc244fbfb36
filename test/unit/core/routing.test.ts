import assert from 'node:assert/strict';
import { afterCheck, afterReview, withHead } from '../../../src/core/advance.ts';
import { retryDelay } from '../../../src/core/capacity.ts';
import { afterCycle } from '../../../src/core/routing.ts';
import { checkRun, snapshot, stateWith } from '../../rig/states.ts';

/**
 * Plays cycles written as `tree:what`, where `what` is a failing test, a severity from review (with `d` for the design
 * level), or `~` and the output of a runner that Loop cannot read. Returns where each one went.
 */
function routes(cycles, settings) {
  let state = stateWith({ settings: { max_cycles: 20, ...settings }, designs: 1 });
  return cycles.map((cycle) => {
    const [tree, what] = cycle.split(':');
    const isReview = /^P\d/.test(what);
    const failed = what.startsWith('~')
      ? checkRun('failed', undefined, { excerpt: what })
      : checkRun('failed', { failing: [what] });
    const result = {
      run: isReview ? checkRun('passed') : failed,
      role: 'found',
      as: isReview ? 'green' : 'red',
      why: 'failed',
    };
    state = afterCheck(withHead(state, snapshot(tree)), { where: 'worktree', at: snapshot(tree), results: [result] });
    const issue = {
      id: '',
      severity: what.slice(0, 2),
      level: what.endsWith('d') ? 'design' : 'implementation',
      description: what,
      files: [],
    };
    if (isReview) state = afterReview(state, { summary: '', criteria: [], issues: [issue] });
    const { rung } = state;
    state = afterCycle(state);
    const { route } = state.passes.at(-1);
    if (route === 'design') state = { ...state, designs: state.designs + 1 };
    return state.ending?.cause ?? route + (state.rung > rung ? '+' : '');
  });
}

describe('routing', () => {
  for (const [name, cycles, expected, settings] of [
    ['a red check is repaired', 'a:x', 'implement'],
    ['a P0 is redesigned', 'a:P0', 'design'],
    ['a P1 goes by its level', 'a:P1 b:P1d', 'implement design'],
    ['a failure that outlives two repairs is redesigned', 'a:x b:x c:x d:x', 'implement implement design implement'],
    ['so is a review issue', 'a:P1 b:P1 c:P1', 'implement implement design'],
    ['changing failures are progress', 'a:x b:y c:z d:w', 'implement implement implement implement'],
    ['an old P0 does not send a red check to design', 'a:P0 b:x', 'design implement'],
    ['two cycles that change nothing stall', 'a:x a:x a:x', 'implement implement stalled'],
    [
      'timings and temporary paths are no change',
      'a:~12ms/tmp/ab a:~7.5ms/tmp/cd a:~9ms/tmp/ef',
      'implement implement stalled',
    ],
    ['a tree seen before stalls', 'a:x b:y a:x', 'implement implement stalled'],
    ['route_repeat_max', 'a:x b:x', 'implement stalled', { route_repeat_max: 1 }],
    ['max_cycles', 'a:x b:y', 'implement cycles', { max_cycles: 2 }],
    ['max_part1_rounds', 'a:P0 b:P1d', 'design designs', { max_part1_rounds: 2 }],
    [
      'with no design left, a stubborn failure is repaired again',
      'a:x b:x c:x',
      'implement implement implement',
      { max_part1_rounds: 1 },
    ],
    [
      'a stall climbs the ladder, and the new model starts afresh',
      'a:x b:y a:x a:x a:x a:x',
      'implement implement implement+ implement design stalled',
      { model_ladder: ['big'] },
    ],
    ['a failed repair of P2s is taken back', 'a:P2 b:x', 'implement revert'],
    ['but a P0 is not buried with it', 'a:P2 b:P0', 'implement design'],
    ['also when review objects to it', 'a:P2 b:P1', 'implement revert'],
  ]) {
    it(name, () => assert.equal(routes(cycles.split(' '), settings).join(' '), expected));
  }
});

describe('waiting', () => {
  const seconds = (fault) => [1, 2, 3, 4, 5, 6, 7].map((tries) => retryDelay(fault, tries, 0) / 1000);
  for (const [name, fault, expected] of [
    ['a rate limit', { kind: 'rate' }, [15, 30, 60, 120, 240, 300, 300]],
    ['a stated time', { kind: 'rate', retryAfterMs: 2000 }, [2, 2, 2, 2, 2, 2, 2]],
    ['exhausted usage', { kind: 'usage' }, [120, 240, 480, 600, 600, 600, 600]],
    ['a transient fault', { kind: 'transient' }, [1, 2, 4, NaN, NaN, NaN, NaN]],
  ]) {
    it(name, () => assert.deepEqual(seconds(fault), expected));
  }
  it('never retries a refused key or model', () => {
    for (const kind of ['auth', 'model', 'fatal']) assert.equal(retryDelay({ kind }, 1, 0), undefined);
  });
});
