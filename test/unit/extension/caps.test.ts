import assert from 'node:assert/strict';
import { objectionTo, reachedCaps } from '../../../src/extension/view/caps.ts';
import { stateWith } from '../../rig/states.ts';

const { spent } = stateWith();
const used = { ...spent, cents: 60, steps: { ...spent.steps, design: { calls: 2, tokens: 10 } } };
const capsAfter = (cause, settings) => reachedCaps(stateWith({ settings, spent: used, ending: { cause, reason: '' } }));

describe('the limits that Resume asks to raise', () => {
  for (const [cause, settings, keys] of [
    ['stopped', {}, []],
    ['budget', { max_calls: 2, max_dollars: 0.5, max_tokens: 11 }, ['max_calls', 'max_dollars']],
    ['cycles', { max_calls: 2 }, ['max_cycles', 'max_calls']],
    ['designs', {}, ['max_part1_rounds']],
    ['stalled', { max_calls: 2 }, ['max_calls']],
  ]) {
    it(`are ${keys.join(' and ') || 'none'} after "${cause}"`, () =>
      assert.deepEqual(
        capsAfter(cause, settings).map(({ key }) => key),
        keys,
      ));
  }

  for (const [key, text, objection] of [
    ['max_calls', '3', undefined],
    ['max_calls', '2', 'Give a number above 2.'],
    ['max_calls', 'many', 'Give a number above 2.'],
    ['max_calls', '2.5', 'Give a whole number.'],
    ['max_dollars', '0.8', undefined],
    ['max_dollars', '0.55', 'Give a number above 0.6.'],
  ]) {
    it(`${objection ? 'refuse' : 'take'} ${text} for ${key}`, () => {
      const cap = capsAfter('budget', { max_calls: 2, max_dollars: 0.5 }).find((one) => one.key === key)!;
      assert.equal(objectionTo(text, cap), objection);
    });
  }
});
