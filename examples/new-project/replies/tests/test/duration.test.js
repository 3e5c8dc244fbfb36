import assert from 'node:assert/strict';
import test from 'node:test';
import { parseDuration } from '../index.js';

test('adds up hours, minutes and seconds', () => {
  assert.equal(parseDuration('45s'), 45);
  assert.equal(parseDuration('1h30m'), 5400);
  assert.equal(parseDuration('2h1m5s'), 7265);
});

test('throws on anything else', () => {
  for (const text of ['', '90', '1d', '30m1h', '-5s']) assert.throws(() => parseDuration(text), RangeError);
});
